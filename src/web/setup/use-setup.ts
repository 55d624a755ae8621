import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SetupPreview, SetupStatus } from "../../machine/setup.ts";
import type { AgentName } from "../../protocol/agents.ts";
import { messageOf } from "../../protocol/errors.ts";
import { isClosure } from "../state/link.ts";
import { useLink } from "../state/parts.ts";

const CHANGED = "Its files changed after the preview, so nothing was written. The preview above is new.";

interface Progress {
  waitsFor?: "preview" | "apply";
  preview?: SetupPreview;
  fault?: string;
}

export interface SetupFlow extends Progress {
  /** What the last preview that the person agreed to leaves for them to do. */
  steps?: string[];
  open(): void;
  close(): void;
  /** Writes the preview that is shown. */
  apply(): void;
}

/** How a row tells its machine's list that the agent's state has changed, or may have. */
export interface StatusUpdates {
  markSetUp(agent: AgentName): void;
  lookAgain(): void;
}

/** Takes one agent on one machine from its preview to its setup. */
export function useSetup(machine: string, { agent, state, cause }: SetupStatus, updates: StatusUpdates): SetupFlow {
  const link = useLink();
  const [progress, setProgress] = useState<Progress>({});
  const [steps, setSteps] = useState<string[]>();
  // State changes only with the next drawing, which the second half of a double click can come before.
  const isBusy = useRef(false);
  // What the machine says now replaces a fault or a preview from before.
  useLayoutEffect(() => setProgress(({ waitsFor }) => ({ waitsFor })), [state, cause]);

  async function advance(waitsFor: Progress["waitsFor"], step: () => Promise<Progress>): Promise<void> {
    if (isBusy.current) return;
    isBusy.current = true;
    setProgress({ ...progress, waitsFor });
    try {
      setProgress(await step());
    } catch (error) {
      const unknown = waitsFor === "apply" ? `, so it is not known whether ${agent} was set up` : "";
      setProgress({ fault: isClosure(error) ? `The listener is not connected${unknown}` : messageOf(error) });
      updates.lookAgain();
    }
    isBusy.current = false;
  }

  function finished(): Progress {
    updates.markSetUp(agent);
    return {};
  }

  async function previewed(fault?: string): Promise<Progress> {
    const preview = await link.call("setup.preview", { machine, agent });
    return preview.files.length > 0 ? { preview, fault } : finished();
  }

  async function applied({ digest, steps }: SetupPreview): Promise<Progress> {
    // The steps are kept first, because the files may be written even if the answer is lost.
    setSteps(steps);
    return (await link.call("setup.apply", { machine, agent, digest })) === "set_up" ? finished() : previewed(CHANGED);
  }

  const { preview } = progress;
  return {
    ...progress,
    steps: state === "set_up" ? steps : undefined,
    open: () => void advance("preview", previewed),
    close: () => isBusy.current || setProgress({}),
    apply: () => preview && void advance("apply", () => applied(preview)),
  };
}
