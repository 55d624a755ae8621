import type { Signal } from "@preact/signals";
import { pause } from "../../async/abort.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { WindowApi } from "../../server/api/contract.ts";
import { isClosure } from "../state/link.ts";
import { type StartProgress, useBrowserState, useHome, useLink, useRouter, useToasts } from "../state/parts.ts";
import { routeAddress } from "../state/route.ts";
import { isNamed } from "../state/rows.ts";
import { asSentence } from "../ui/sentence.tsx";

/** The new agent's row can reach the page just after the reply. */
const [ARRIVAL_MS, LOOK_MS] = [2000, 20];
const LINK_CUT = "The link to the listener is cut, so this may not have started. Try again: it will not start twice.";

type Task = Parameters<WindowApi["tasks"]["start"]>[0];

interface Starter extends StartProgress {
  /** `started` runs once the agent has started, even if the person has left the screen. */
  start(task: Task, started?: () => Promise<void>): Promise<void>;
  setFault(fault?: string): void;
}

/** Starts one agent at a time, and goes to its screen if the person is where they started it. `progress` can outlast that screen. */
export function useStart(progress: Signal<StartProgress>): Starter {
  const link = useLink();
  const home = useHome();
  const router = useRouter();
  const { phone } = useBrowserState();
  const { toast } = useToasts();

  async function start(task: Task, started?: () => Promise<void>): Promise<void> {
    if (progress.peek().isStarting) return;
    progress.value = { isStarting: true };
    const origin = routeAddress({ at: router.at.peek() });
    const isShown = (): boolean => routeAddress({ at: router.at.peek() }) === origin;
    try {
      // A large repository takes long to check out, so the call has no deadline.
      const seat = await link.call("tasks.start", task, new AbortController().signal);
      const isListed = (): boolean => home.rows.peek().some((row) => isNamed(row, seat ?? undefined));
      for (const end = Date.now() + ARRIVAL_MS; seat && !isListed() && Date.now() < end; ) await pause(LOOK_MS);
      await started?.();
      if (!seat) toast("That task had started already.");
      if (isShown() && seat && isListed()) {
        router.go({ name: "agent", agent: seat });
        // A phone's keyboard would cover the answer.
        if (!phone.peek())
          requestAnimationFrame(() => document.querySelector<HTMLElement>(".agent-foot [data-main-focus]")?.focus());
      } else if (isShown()) home.show();
      progress.value = {};
    } catch (error) {
      const fault = isClosure(error) ? LINK_CUT : asSentence(messageOf(error));
      progress.value = { fault };
      if (!isShown()) toast(`The task did not start. ${fault}`);
    }
  }
  function setFault(fault?: string): void {
    progress.value = { ...progress.peek(), fault };
  }
  return { ...progress.value, start, setFault };
}
