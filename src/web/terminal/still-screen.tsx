import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { cssOf } from "../cards/explorer/style-css.ts";
import { readFirstFrame } from "./first-frame.ts";
import type { Room } from "./room.ts";
import type { DrawnFrame } from "./terminal-view.ts";
import { terminalColours } from "./theme.ts";

/** A pane's screen as plain text, which stands in for xterm.js while that loads. */
export function StillScreen({ frame, room, dark }: { frame: DrawnFrame; room: Room; dark: boolean }): VNode {
  const { stretches, cursorRow } = useMemo(
    () => readFirstFrame(new TextDecoder().decode(Uint8Array.fromBase64(frame.bytes))),
    [frame],
  );
  const fontSize = room.fontSize.value;
  const { width, height } = room.cell();
  const palette = terminalColours(dark);
  const hidden = room.hiddenAbove(cursorRow, frame.height, frame.height * height);
  return (
    <div class="still-screen" aria-busy="true" style={{ font: `${fontSize}px/${height}px ${room.fontFamily}` }}>
      {stretches.map(({ row, column, runs }) => (
        <div style={{ top: `${row * height - hidden}px`, left: `${column * width}px` }}>
          {runs.map(({ text, style }) => (
            <span style={cssOf(style, palette)}>{text}</span>
          ))}
        </div>
      ))}
    </div>
  );
}
