import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import type { KindRow } from "../../server/api/plugin-manager.ts";
import { useLink, useToasts } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { ConsentButton } from "../ui/consent-button.tsx";
import "./actions.css";

/** A fetch and a build can each take minutes. */
const DEADLINE_MS = 30 * 60_000;

const WORDS = {
  trust: ["Building…", ""],
  reload: ["Building…", "Reloaded"],
  update: ["Updating…", "Updated"],
  remove: ["Removing…", ""],
} as const;

/** The confirmations for the actions that can delete files. */
const QUESTIONS = {
  update: { label: "Update", effect: "is replaced, and any file that you added or edited there is lost" },
  remove: { label: "Remove", effect: "is deleted" },
} as const;

/** Shows the buttons for one plugin, and the outcome of the last action. */
export function Actions({ row, folder }: { row: KindRow; folder: NonNullable<KindRow["folder"]> }): VNode {
  const link = useLink();
  const { toast } = useToasts();
  const { name, state, source } = row;
  const [progress, setProgress] = useState<{ busy?: boolean; note?: string; failure?: string }>({});
  const [asking, setAsking] = useState<keyof typeof QUESTIONS>();
  const { busy, note, failure } = progress;
  const element = useRef<HTMLDivElement>(null);
  // The pressed button is about to be removed or disabled, and the focus would be lost.
  const holdFocus = (): void => element.current?.focus();
  const keep = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (asking) keep.current?.focus();
  }, [asking]);

  // A new build or error clears the last failure, since the plugin may have been fixed, perhaps from a terminal.
  useLayoutEffect(() => setProgress(({ failure: _, ...rest }) => rest), [row.build, row.error]);

  async function act(action: keyof typeof WORDS): Promise<void> {
    const [during, after] = WORDS[action];
    holdFocus();
    setAsking(undefined);
    setProgress({ busy: true, note: during });
    try {
      await link.call(`plugins.${action}`, { folder: folder.path }, AbortSignal.timeout(DEADLINE_MS));
      setProgress({ note: after });
    } catch (error) {
      if (element.current) setProgress({ failure: messageOf(error) });
      else toast(messageOf(error));
    }
  }
  const button = (label: string, onClick: () => void): VNode => (
    <Button disabled={busy} onClick={onClick}>
      {label}
    </Button>
  );
  const cancel = (): void => {
    holdFocus();
    setAsking(undefined);
  };

  return (
    <div class="handling" data-steady tabIndex={-1} ref={element}>
      {asking ? (
        <fieldset aria-label={`${QUESTIONS[asking].label} ${name}?`}>
          <p>
            <strong>
              {QUESTIONS[asking].label} {name}?
            </strong>{" "}
            Its folder {folder.stays ? "stays" : QUESTIONS[asking].effect}.
          </p>
          <p class="source">{folder.path}</p>
          <div class="choices">
            <Button ref={keep} onClick={cancel}>
              Keep
            </Button>
            <Button class="danger" onClick={() => act(asking)}>
              {QUESTIONS[asking].label}
            </Button>
          </div>
        </fieldset>
      ) : (
        <>
          {state === "not trusted" && (
            <p class="caution">
              Once trusted, it can read and write files, and run programs, on any machine where one of its cards is
              open.
            </p>
          )}
          <div class="choices">
            {state === "not trusted" && <ConsentButton label="Trust" disabled={busy} onClick={() => act("trust")} />}
            {state === "trusted" && button("Reload", () => act("reload"))}
            {state === "trusted" && /^(npm|git):/.test(source) && button("Update…", () => setAsking("update"))}
            {button("Remove…", () => setAsking("remove"))}
            <span class="source" role="status">
              {note}
            </span>
          </div>
        </>
      )}
      {failure && <pre role="alert">{failure}</pre>}
    </div>
  );
}
