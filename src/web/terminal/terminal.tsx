import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePage } from "../state/page.ts";
import type { PaneContentProps } from "../ui/pane-props.ts";
import { useModule } from "../ui/use-module.ts";
import { ScreenReaderSwitch } from "./screen-reader.tsx";
import { StillScreen } from "./still-screen.tsx";
import { TerminalStream } from "./terminal-stream.ts";
import { TerminalView } from "./terminal-view.ts";

const SETTLE_MS = 120;
/** Starting xterm.js keeps the page from painting, so a page's first screen gets this long to come before it. */
const HEAD_START_MS = 200;

export function Terminal({ at, pane, visible }: PaneContentProps): VNode {
  const { link, browserState, wantsXterm, toast } = usePage();
  const host = useRef<HTMLDivElement>(null);
  const [parts, setParts] = useState<{ view: TerminalView; feed: TerminalStream }>();
  const streams = visible && link.state.value === "open";
  const { cols = 80, rows = 24 } = pane;
  const still = parts?.view.still.value;

  useLayoutEffect(() => {
    const element = host.current as HTMLDivElement;
    const view = new TerminalView(element);
    const feed = new TerminalStream(link, at, view, pane.keepsSize ?? false, toast);
    let settling: ReturnType<typeof setTimeout>;
    const watcher = new ResizeObserver(() => {
      clearTimeout(settling);
      settling = setTimeout(() => feed.refit(), SETTLE_MS);
    });
    watcher.observe(element);
    setParts({ view, feed });
    return () => {
      watcher.disconnect();
      view.earlyInput.stop();
      clearTimeout(settling);
      feed.follow(undefined);
    };
  }, []);
  useLayoutEffect(() => parts?.feed.follow(streams ? { cols, rows } : undefined), [parts, streams, cols, rows]);

  useEffect(() => {
    const timer = setTimeout(() => (wantsXterm.value = true), still ? 0 : HEAD_START_MS);
    return () => clearTimeout(timer);
  }, [still]);
  const live = useModule(wantsXterm.value, () => import("./live-terminal.tsx"));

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
      {still && <StillScreen frame={still} room={parts.view.room} dark={browserState.dark.value} />}
      {live && parts && <live.LiveTerminal at={at} host={host} streams={streams} {...parts} />}
      {fault && (
        <p class="fault" role="status">
          {fault}
        </p>
      )}
    </div>
  );
}
