import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { printable } from "../../protocol/text.ts";
import { useToasts, useUploads } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { refuseStrayDrop } from "./sources.ts";
import type { Upload } from "./uploads.ts";
import "./tray.css";

/** Lists the uploads that are under way, that have failed, or whose path could not be inserted. */
export function UploadTray(): VNode | null {
  const uploads = useUploads();
  useEffect(() => {
    const gone = new AbortController();
    for (const type of ["dragover", "drop"] as const) addEventListener(type, refuseStrayDrop, { signal: gone.signal });
    return () => gone.abort();
  }, []);
  if (uploads.all.value.length === 0) return null;
  return (
    // A click on the tray leaves the focus where the paths are to be inserted.
    <ul class="uploads" aria-label="Files for the agent" onMouseDown={(event) => event.preventDefault()}>
      {uploads.all.value.map((upload) => (
        <UploadRow key={upload.id} upload={upload} />
      ))}
    </ul>
  );
}

function UploadRow({ upload }: { upload: Upload }): VNode {
  const uploads = useUploads();
  const [{ file }, progress, outcome] = [upload, upload.progress.value, upload.outcome.value];
  const name = printable(file.name);
  const percent = Math.floor((100 * (progress?.sent ?? 0)) / (file.size || 1));
  return (
    <li>
      <strong title={name}>{name}</strong>
      <IconButton icon="close" label={outcome ? "Dismiss" : "Cancel"} onClick={() => uploads.remove(upload)} />
      {!outcome ? (
        <>
          <progress aria-label={name} max={100} value={percent} />
          <p>{progress ? `${percent}% sent to ${progress.machine}` : "Waiting"}</p>
        </>
      ) : "fault" in outcome ? (
        <p role="alert">Not sent: {outcome.fault}.</p>
      ) : (
        <Arrived upload={upload} text={outcome.text} />
      )}
    </li>
  );
}

function Arrived({ upload, text }: { upload: Upload; text: string }): VNode {
  const uploads = useUploads();
  const { attempt, toast } = useToasts();
  const receiver = uploads.receiverAt(upload.place);
  function insert(): void {
    receiver?.focus();
    if (receiver?.insert(text)) uploads.remove(upload);
    else toast("Go back to the pane that the file is for, and insert its path then.");
  }
  const copy = (): void => attempt(navigator.clipboard.writeText(text).then(() => uploads.remove(upload)));
  return (
    <>
      <p role="status">It has arrived on {upload.progress.value?.machine}.</p>
      <div>
        {receiver && <Button onClick={insert}>Insert path</Button>}
        <Button title={text} onClick={copy}>
          Copy path
        </Button>
      </div>
    </>
  );
}
