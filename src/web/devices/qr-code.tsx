import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { encode } from "uqr";

/** The code is dark on light in both themes, because not every camera reads the reverse. */
export function QrCode({ text }: { text: string }): VNode {
  const { size, data } = useMemo(() => encode(text, { border: 4 }), [text]);
  const element = useRef<SVGSVGElement>(null);
  useLayoutEffect(() => void element.current?.scrollIntoView({ block: "nearest" }), []);
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg
      class="qr-code"
      role="img"
      aria-label="QR code of the address"
      viewBox={`0 0 ${size} ${size}`}
      shape-rendering="crispEdges"
      ref={element}
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={squares.join("")} fill="#000" />
    </svg>
  );
}
