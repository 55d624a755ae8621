import type { VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../protocol/errors.ts";
import type { FileDiff } from "../../diff/file.ts";
import type { ViewportObserver } from "../../diff/viewport-observer.ts";
import { Button } from "../../ui/button.tsx";
import { imageType } from "./image-type.ts";
import { Images } from "./images.tsx";
import { FileSourceContext, isUnread } from "./shown-diff.ts";
import "./without-lines.css";

interface Props {
  file: FileDiff;
  viewport: ViewportObserver;
}

/** Shows what a file's lines cannot: both versions of an image, or a way to load the lines. Nothing loads out of view. */
export function WithoutLines(props: Props): VNode | null {
  const { lacksLines, rows, path } = props.file;
  return lacksLines || (rows > 0 && imageType(path)) ? <WhenNear {...props} /> : null;
}

function WhenNear({ file, viewport }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState<boolean>();
  useLayoutEffect(() => {
    if (!element.current) return;
    // Until the element has first been near, `near` stays undefined.
    return viewport.watch(element.current, ({ isIntersecting }) => setNear((was) => isIntersecting || (was && false)));
  }, [viewport]);
  const type = imageType(file.path);
  return (
    <div ref={element} class="without-lines">
      {type && near !== undefined && <Images file={file} type={type} />}
      {isUnread(file) ? (
        <Unread file={file} near={near === true} />
      ) : (
        !type && <p class="notes">binary, or over 16 MiB</p>
      )}
    </div>
  );
}

function Unread({ file, near }: { file: FileDiff; near: boolean }): VNode {
  const source = useContext(FileSourceContext);
  const [clicks, setClicks] = useState(0);
  const [fault, setFault] = useState<string>();
  const isWanted = file.asked === "large" ? clicks > 0 : !file.asked && near;
  useLayoutEffect(() => {
    if (!isWanted) return;
    const stop = new AbortController();
    setFault(undefined);
    source
      ?.load(file, clicks > 0, stop.signal)
      .catch((error: unknown) => stop.signal.aborted || setFault(messageOf(error)));
    return () => stop.abort();
  }, [file, isWanted, clicks]);
  if (file.asked === "too large")
    return <p class="notes">This diff has more than 16 MiB, which is too large to show.</p>;
  if (!fault && (isWanted || !file.asked)) return <p class="notes">Reading…</p>;
  return (
    <p class="notes">
      {fault ? `These lines could not be read: ${fault}.` : "This diff is large."}
      <Button onClick={() => setClicks(clicks + 1)}>Load the diff</Button>
    </p>
  );
}
