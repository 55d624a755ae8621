import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useBrowserState, useLink, useToasts } from "../state/parts.ts";
import type { PaneContentProps } from "../ui/pane-props.ts";
import { useModule } from "../ui/use-module.ts";
import { EarlyInput } from "./early-input.ts";
import { Room } from "./room.ts";
import { ScreenReaderSwitch } from "./screen-reader.tsx";
import { TerminalStream } from "./terminal-stream.ts";
import { terminalTheme } from "./theme.ts";
import "./terminal.css";

const SETTLE_MS = 120;

export function Terminal({ at, pane, visible }: PaneContentProps): VNode {
  const link = useLink();
  const { toast } = useToasts();
  // The stream below does not wait for xterm.js, so the first frame is there when it has loaded.
  const live = useModule(true, () => import("./live-terminal.tsx"));
  const host = useRef<HTMLDivElement>(null);
  const [parts, setParts] = useState<{ room: Room; earlyInput: EarlyInput; feed: TerminalStream }>();
  const streams = visible && link.state.value === "open";
  const { cols = 80, rows = 24 } = pane;
  const dark = useBrowserState().dark.value;
  // A card shares these colours, so importing them beside xterm.js would make a second script for it to wait for.
  const theme = useMemo(() => terminalTheme(dark), [dark]);

  useLayoutEffect(() => {
    const element = host.current as HTMLDivElement;
    const room = new Room(element);
    const earlyInput = new EarlyInput(element.closest(".pane"));
    const feed = new TerminalStream(link, at, room, pane.keepsSize ?? false, toast);
    let settling: ReturnType<typeof setTimeout>;
    const watcher = new ResizeObserver(() => {
      clearTimeout(settling);
      settling = setTimeout(() => feed.refit(), SETTLE_MS);
    });
    watcher.observe(element);
    setParts({ room, earlyInput, feed });
    return () => {
      watcher.disconnect();
      earlyInput.stop();
      clearTimeout(settling);
      feed.follow(undefined);
    };
  }, []);
  useLayoutEffect(() => parts?.feed.follow(streams ? { cols, rows } : undefined), [parts, streams, cols, rows]);

  const fault = streams && parts?.feed.fault.value;
  return (
    <div
      class="terminal-card"
      data-takes-files
      data-control={parts?.feed.inControl.value}
      data-keeps-size={pane.keepsSize}
    >
      <ScreenReaderSwitch />
      <div class="xterm-view" ref={host} />
      {live && parts && <live.LiveTerminal at={at} host={host} streams={streams} theme={theme} {...parts} />}
      {fault && (
        <p class="fault" role="status">
          {fault}
        </p>
      )}
    </div>
  );
}
