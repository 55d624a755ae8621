import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { pause } from "../../async/abort.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { WindowApi } from "../../server/api/contract.ts";
import { focusAgentScreen } from "../state/focus.ts";
import { isClosure } from "../state/link.ts";
import { useHome, useLink, useRouter, useToasts } from "../state/parts.ts";
import { isNamed } from "../state/rows.ts";
import { asSentence } from "../ui/sentence.tsx";

/** The new agent's row can reach the page just after the reply. */
const [ARRIVAL_MS, LOOK_MS] = [2000, 20];
const LINK_CUT = "The link to the listener is cut, so this may not have started. Try again: it will not start twice.";

type Task = Parameters<WindowApi["tasks"]["start"]>[0];

interface Starter {
  /** `started` runs once the agent has started, even if the person has left the screen. */
  start(task: Task, started?: () => void): Promise<void>;
  isStarting: boolean;
  fault?: string;
  setFault(fault?: string): void;
}

/** Starts one agent at a time, and goes to its screen unless the person has gone elsewhere. */
export function useStart(): Starter {
  const link = useLink();
  const home = useHome();
  const router = useRouter();
  const { toast } = useToasts();
  const [isStarting, setStarting] = useState(false);
  const [fault, setFault] = useState<string>();
  const state = useRef({ isBusy: false, isShown: true }).current;
  useLayoutEffect(
    () => () => {
      state.isShown = false;
    },
    [],
  );

  async function start(task: Task, started?: () => void): Promise<void> {
    if (state.isBusy) return;
    state.isBusy = true;
    setStarting(true);
    setFault(undefined);
    try {
      // A large repository takes long to check out, so the call has no deadline.
      const seat = await link.call("tasks.start", task, new AbortController().signal);
      const isListed = (): boolean => home.rows.peek().some((row) => isNamed(row, seat ?? undefined));
      for (const end = Date.now() + ARRIVAL_MS; seat && !isListed() && Date.now() < end; ) await pause(LOOK_MS);
      started?.();
      if (!seat) toast("That task had started already.");
      if (state.isShown && !isListed()) home.show();
      else if (state.isShown && seat) {
        router.go({ name: "agent", agent: seat });
        focusAgentScreen();
      }
    } catch (error) {
      const why = isClosure(error) ? LINK_CUT : asSentence(messageOf(error));
      if (state.isShown) setFault(why);
      else toast(`The task did not start. ${why}`);
    }
    state.isBusy = false;
    setStarting(false);
  }
  return { start, isStarting, fault, setFault };
}
