import { type ReadonlySignal, useSignal } from "@preact/signals";
import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { PaneRef } from "../../session/ref.ts";
import type { TerminalInput } from "../../session/terminal.ts";
import { useBrowserState, useLink, useScreen, useToasts, useUploads, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { clipboardImages } from "../upload/sources.ts";
import { useFiles } from "../upload/use-files.ts";
import type { EarlyInput } from "./early-input.ts";
import { forwardInput, type InputTarget, isTyping } from "./input.ts";
import { KeyRow } from "./key-row.tsx";
import type { LinkTarget } from "./link-target.ts";
import { followLinks } from "./links.ts";
import { forwardSwipes, forwardWheel, offerButtons } from "./mouse.ts";
import type { Room } from "./room.ts";
import type { TerminalStream } from "./terminal-stream.ts";
import { terminalTheme } from "./theme.ts";
import { withCtrl } from "./with-ctrl.ts";
import { XtermView } from "./xterm-view.ts";
import "./live-terminal.css";

interface Live {
  xterm: XtermView;
  send(input: TerminalInput): void;
  pointedLink: ReadonlySignal<LinkTarget | undefined>;
}

/** F6 and the palette focus the pane's frame, so Tab reaches its buttons. Enter or typing then focuses the terminal. */
function focusOnTyping(event: KeyboardEvent, { terminal }: XtermView): void {
  const { key, target, currentTarget, ctrlKey, metaKey } = event;
  if (target !== currentTarget || ctrlKey || metaKey || (key !== "Enter" && key.length > 1)) return;
  if (key === "Enter") event.preventDefault();
  terminal.focus();
}

interface Props {
  at: PaneRef;
  host: RefObject<HTMLDivElement | null>;
  room: Room;
  earlyInput: EarlyInput;
  feed: TerminalStream;
  streams: boolean;
}

/** The part of a terminal that needs xterm.js: drawing, keys, the mouse and links. */
export function LiveTerminal({ at, host, room, earlyInput, feed, streams }: Props): VNode {
  const link = useLink();
  const world = useWorld();
  const browserState = useBrowserState();
  const uploads = useUploads();
  const screen = useScreen();
  const { toast, attempt } = useToasts();
  const [live, setLive] = useState<Live>();
  const ctrl = useSignal(false);
  const dark = browserState.dark.value;
  const screenReader = browserState.screenReader.value;

  const place = { to: { at } };
  useFiles(place, host, {
    focus: () => live?.xterm.terminal.focus(),
    insert(text) {
      // Once the person has left, the pane may have gone on to something that the path is not meant for.
      if (!live || !streams || document.activeElement !== live.xterm.terminal.textarea) return false;
      feed.send({ paste: `${text} ` });
      return true;
    },
  });

  function openLink({ address, forwarded, inFile }: LinkTarget): void {
    if (!forwarded && !inFile) open(address, "_blank", "noopener");
    else
      screen.showOpened(
        link.call("cards.open", { at, words: [inFile ? "explorer" : "browser", address], how: "right" }),
      );
  }

  useLayoutEffect(() => {
    const element = host.current as HTMLDivElement;
    const xterm = new XtermView(room);
    feed.drawIn(xterm);
    const { terminal } = xterm;
    const target: InputTarget = {
      send(input) {
        const modified = ctrl.value ? withCtrl(input) : undefined;
        if (modified) ctrl.value = false;
        if (isTyping(input)) xterm.follower.resume();
        feed.send(modified ?? input);
      },
      inControl: () => feed.inControl.value,
      scrolledBack: () => feed.scrolledBack.value,
      refuse: (reason) => toast(String(reason)),
    };
    forwardInput(terminal, element, target, () =>
      attempt(clipboardImages().then((files) => uploads.add(place, files))),
    );
    forwardWheel(terminal, element, target);
    forwardSwipes(terminal, element, target);
    offerButtons(terminal, target);
    const pointedLink = followLinks(
      terminal,
      () => world.elsewhere.value || world.machine(at.machine)?.remote !== false,
      openLink,
    );
    // Neither a drag that selects text nor a click on a link means that the person wants to type.
    element.addEventListener("click", () => {
      terminal.focus();
      if (!terminal.hasSelection() && !pointedLink.value) feed.takeControl();
    });
    terminal.textarea?.addEventListener("blur", () => feed.releaseControl());
    terminal.textarea?.setAttribute("aria-label", "Terminal input. F6 leaves it.");
    const gone = new AbortController();
    element.closest<HTMLElement>(".pane")?.addEventListener("keydown", (event) => focusOnTyping(event, xterm), gone);
    if (terminal.textarea) earlyInput.replay(terminal.textarea, (text) => target.send({ text }));
    setLive({ xterm, pointedLink, send: target.send });
    return () => {
      gone.abort();
      xterm.dispose();
    };
  }, []);

  useLayoutEffect(() => {
    if (live) live.xterm.terminal.options.theme = terminalTheme(dark);
  }, [live, dark]);
  useLayoutEffect(() => {
    if (live) live.xterm.terminal.options.screenReaderMode = screenReader;
  }, [live, screenReader]);

  const pointed = live?.pointedLink.value;
  return (
    <>
      {live && browserState.touchScreen.value && (
        <KeyRow ctrl={ctrl} send={live.send} focus={() => live.xterm.terminal.focus()} />
      )}
      {pointed && (
        <p class="link-target">
          {pointed.forwarded && `On ${world.machine(at.machine)?.name}: `}
          {pointed.address}
        </p>
      )}
      {feed.scrolledBack.value && (
        <Button
          class="scrolled-back"
          // Preventing the default lets the terminal keep the focus, and so keep control of the pane.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => {
            live?.xterm.terminal.focus();
            feed.showLatest();
          }}
        >
          Scrolled back. Show the latest
        </Button>
      )}
    </>
  );
}
