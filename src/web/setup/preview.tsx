import type { VNode } from "preact";
import type { SetupPreview } from "../../machine/setup.ts";
import type { MachineView } from "../../server/api/world.ts";
import { Button } from "../ui/button.tsx";
import { ConsentButton } from "../ui/consent-button.tsx";
import type { SetupFlow } from "./use-setup.ts";
import "./preview.css";

/** Shows what `ovvi setup <agent>` prints. The button comes last, so that the person passes all of it on their way. */
export function Preview(props: { machine: MachineView; agent: string; preview: SetupPreview; flow: SetupFlow }): VNode {
  const { machine, agent, preview, flow } = props;
  const isWriting = flow.waitsFor === "apply";
  return (
    <div class="setup-preview">
      <ul aria-label={`What setup would write for ${agent} on ${machine.name}`}>
        {preview.files.map(({ path, about, added }) => (
          <li key={path}>
            <code>{path}</code>
            <p>
              Would write {about}.{added.length > 1 && ` It adds ${added.length} lines.`}
            </p>
            {added.length > 0 && (
              // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
              <pre tabIndex={0}>
                {added.map((line, at) => (
                  <ins key={at}>{line}</ins>
                ))}
              </pre>
            )}
          </li>
        ))}
      </ul>
      <p>{preview.allows}</p>
      {flow.fault && (
        <p class="trouble" role="alert">
          {flow.fault}
        </p>
      )}
      {preview.obstacle ? (
        <p>Make the file writable, or add these lines to its source yourself.</p>
      ) : (
        <>
          <div class="actions">
            <ConsentButton
              label={isWriting ? "Writing…" : "Write these changes"}
              disabled={isWriting || machine.state !== "connected"}
              onClick={flow.apply}
            />
            <Button disabled={isWriting} onClick={flow.close}>
              Cancel
            </Button>
          </div>
          <p class="aside">
            This takes a click, not a key. In a terminal there, <code>ovvi setup {agent} --write</code> does the same,
            and <code>--remove</code> undoes it.
          </p>
        </>
      )}
    </div>
  );
}
