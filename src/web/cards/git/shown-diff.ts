import { useRef, useState } from "preact/hooks";
import type { DiffSnapshot } from "../../../cards/git/updates.ts";
import type { PaneRef } from "../../../session/ref.ts";
import { type FileDiff, parseFile } from "../../diff/file.ts";
import { useLink } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";

/** How long parsing may keep the page from drawing. */
const SLICE_MS = 20;

export type ShownDiff = Omit<DiffSnapshot, "keys"> & { files: FileDiff[] };

/** Returns a git card's diff, kept up to date while the card is visible. An unchanged file stays the same object. */
export function useShownDiff(at: PaneRef, visible: boolean): { change?: ShownDiff; fault?: string } {
  const link = useLink();
  const [state, setState] = useState<{ change?: ShownDiff; fault?: string }>({});
  const parsed = useRef(new Map<string, FileDiff>());

  async function follow(signal: AbortSignal): Promise<void> {
    const arrived = new Map<string, { text: string; utf8: boolean }>();
    const fileFor = (key: string): FileDiff => {
      const { text = "", utf8 = true } = arrived.get(key) ?? {};
      return parsed.current.get(key) ?? parseFile(text, utf8, key);
    };
    for await (const update of link.stream("git.follow", { at }, signal)) {
      if ("text" in update)
        arrived.set(update.key, { ...update, text: (arrived.get(update.key)?.text ?? "") + update.text });
      else if ("fault" in update) setState(({ change }) => ({ change, fault: update.fault }));
      // A partial update has only the first files, so it must not replace a diff that is already drawn.
      else if (!update.partial || parsed.current.size === 0) {
        const files = new Map<string, FileDiff>();
        let rested = performance.now();
        for (const key of update.keys) {
          files.set(key, fileFor(key));
          if (performance.now() - rested < SLICE_MS) continue;
          await new Promise((resolve) => setTimeout(resolve));
          if (signal.aborted) return;
          rested = performance.now();
        }
        parsed.current = files;
        arrived.clear();
        setState({ change: { ...update, files: [...parsed.current.values()] } });
      }
    }
  }

  const isFinal = state.change?.commit && !state.change.partial;
  const refusal = useWhileConnected(at.machine, visible && !isFinal, follow, [at.session, at.pane]);
  return { change: state.change, fault: refusal ?? state.fault };
}
