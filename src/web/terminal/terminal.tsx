import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePage } from "../state/page.ts";
import type { PaneContentProps } from "../ui/pane-props.ts";
import { forwardInput } from "./input.ts";
import { TerminalStream } from "./terminal-stream.ts";
import { terminalTheme } from "./theme.ts";
import { XtermView } from "./xterm-view.ts";

const SETTLE_MS = 120;

/** F6 and the palette stop at the pane, whose buttons Tab reaches. Enter goes in, and so does typing. */
function enter(event: KeyboardEvent, { terminal }: XtermView): void {
  const { key, target, currentTarget, ctrlKey, metaKey } = event;
  if (target !== currentTarget || ctrlKey || metaKey || (key !== "Enter" && key.length > 1)) return;
  if (key === "Enter") event.preventDefault();
  terminal.focus();
}

export function Terminal({ at, pane, visible }: PaneContentProps): VNode {
  const { link, browserState, toast } = usePage();
  const host = useRef<HTMLDivElement>(null);
  const [live, setLive] = useState<{ xterm: XtermView; feed: TerminalStream }>();
  const dark = browserState.dark.value;
  const streams = visible && link.state.value === "open";
  const { cols = 80, rows = 24 } = pane;

  useLayoutEffect(() => {
    const element = host.current as HTMLDivElement;
    const xterm = new XtermView(element);
    const feed = new TerminalStream(link, at, xterm);
    const { terminal } = xterm;
    forwardInput(terminal, element, {
      send: (input) => feed.send(input),
      inControl: () => feed.inControl.value,
      refuse: (reason) => toast(String(reason)),
    });
    // A drag that selects text is not a wish to type.
    element.addEventListener("click", () => {
      terminal.focus();
      if (!terminal.hasSelection()) feed.takeControl();
    });
    terminal.textarea?.addEventListener("blur", () => feed.releaseControl());
    terminal.textarea?.setAttribute("aria-label", "Terminal input. F6 leaves it.");
    const gone = new AbortController();
    element.closest<HTMLElement>(".pane")?.addEventListener("keydown", (event) => enter(event, xterm), gone);
    let settling: ReturnType<typeof setTimeout>;
    const watcher = new ResizeObserver(() => {
      clearTimeout(settling);
      settling = setTimeout(() => feed.refit(), SETTLE_MS);
    });
    watcher.observe(element);
    setLive({ xterm, feed });
    return () => {
      gone.abort();
      watcher.disconnect();
      clearTimeout(settling);
      feed.follow(undefined);
      xterm.dispose();
    };
  }, []);

  useLayoutEffect(() => {
    if (live) live.xterm.terminal.options.theme = terminalTheme(dark);
  }, [live, dark]);
  useEffect(() => live?.feed.follow(streams ? { cols, rows } : undefined), [live, streams, cols, rows]);

  const fault = streams && live?.feed.fault.value;
  return (
    <div class="terminal-card" data-control={live?.feed.inControl.value}>
      <div class="xterm-view" ref={host} />
      {live?.feed.scrolledBack.value && (
        <button
          type="button"
          class="button scrolled-back"
          // The terminal keeps the focus, and with it the control.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => live.feed.showLatest()}
        >
          Scrolled back. Show the latest
        </button>
      )}
      {fault && (
        <p class="fault" role="status">
          {fault}
        </p>
      )}
    </div>
  );
}
