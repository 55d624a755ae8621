import type { VNode } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../protocol/errors.ts";
import { sizeInWords } from "../../../text/size.ts";
import type { Side } from "../../diff/context.ts";
import type { FileDiff } from "../../diff/file.ts";
import { FileSourceContext } from "./shown-diff.ts";

interface Props {
  file: FileDiff;
  type: string;
}

/** Shows a changed image before and after, side by side. */
export function Images(props: Props): VNode {
  const { status } = props.file;
  return (
    <div class="images">
      {status !== "added" && <Version {...props} side="old" />}
      {status !== "deleted" && <Version {...props} side="new" />}
    </div>
  );
}

function Version({ file, type, side }: Props & { side: Side }): VNode {
  const source = useContext(FileSourceContext);
  const [image, setImage] = useState<{ address?: string; bytes?: number; fault?: string }>({});
  const [pixels, setPixels] = useState<string>();
  useLayoutEffect(() => {
    const stop = new AbortController();
    source?.bytes(file, side, stop.signal).then(
      (pieces) => {
        // A blob's address has the page's origin, in which an SVG that is opened by itself could run a script.
        const [blob, reader] = [new Blob(pieces, { type }), new FileReader()];
        reader.onload = () => stop.signal.aborted || setImage({ address: String(reader.result), bytes: blob.size });
        reader.readAsDataURL(blob);
      },
      (error: unknown) => stop.signal.aborted || setImage({ fault: messageOf(error) }),
    );
    return () => stop.abort();
  }, [file.key]);
  const name = side === "old" ? "Before" : "After";
  const facts = image.fault ? [image.fault] : [pixels, image.bytes !== undefined && sizeInWords(image.bytes)];
  return (
    <figure data-side={side}>
      {image.address && (
        <img
          src={image.address}
          alt={`${name}: ${file.path}`}
          onLoad={({ currentTarget }) => setPixels(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
          onError={() => setImage({ fault: "not an image that the browser can show" })}
        />
      )}
      <figcaption>{[name, ...facts].filter(Boolean).join(" · ")}</figcaption>
    </figure>
  );
}
