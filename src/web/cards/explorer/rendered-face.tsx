import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { usePlace } from "../../reading/stored-place.ts";
import { elementLandmarks } from "./element-landmarks.ts";
import type { FileFormat } from "./paths.ts";

interface Props {
  format: FileFormat;
  placeName: string;
  hidden: boolean;
  children: ComponentChildren;
}

/** Holds a file's rendered form, and keeps the reading place in it. */
export function RenderedFace({ format, placeName, hidden, children }: Props): VNode {
  const face = useRef<HTMLDivElement>(null);
  usePlace(placeName, face, {
    scroller: () => face.current?.querySelector(".scroller") ?? null,
    // A table needs no landmarks: only the rows near the viewport are in the DOM, and all rows have the same height.
    landmarks: format === "table" ? undefined : elementLandmarks(),
  });
  return (
    <div ref={face} class="face" hidden={hidden}>
      {children}
    </div>
  );
}
