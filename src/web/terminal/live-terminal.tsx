import { type ReadonlySignal, useSignal } from "@preact/signals";
import type { ITheme } from "@xterm/xterm";
import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import type { PaneRef } from "../../session/ref.ts";
import type { TerminalInput } from "../../session/terminal.ts";
import { useBrowserState, useLink, useScreen, useToasts, useUploads, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { clipboardImages } from "../upload/sources.ts";
import { useFiles } from "../upload/use-files.ts";
import { handleCopy } from "./copy.ts";
import { CopyOffer } from "./copy-offer.tsx";
import type { EarlyInput } from "./early-input.ts";
import { forwardInput, type InputTarget, isTyping } from "./input.ts";
import { KeyRow } from "./key-row.tsx";
import type { LinkTarget } from "./link-target.ts";
import { followLinks } from "./links.ts";
import { DOUBLE_CLICK_MS, forwardSwipes, forwardWheel, offerButtons } from "./mouse.ts";
import type { Room } from "./room.ts";
import { Scrollback, type ScrollbackSource } from "./scrollback.ts";
import type { TerminalStream } from "./terminal-stream.ts";
import type { TextField } from "./text-field.ts";
import { withCtrl } from "./with-ctrl.ts";
import { XtermView } from "./xterm-view.ts";
import "./live-terminal.css";

interface Live {
  xterm: XtermView;
  field: TextField;
  scrollback: Scrollback;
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
  theme: ITheme;
}

/** The part of a terminal that needs xterm.js: drawing, keys, the mouse and links. */
export function LiveTerminal({ at, host, room, earlyInput, feed, streams, theme }: Props): VNode {
  const link = useLink();
  const world = useWorld();
  const browserState = useBrowserState();
  const uploads = useUploads();
  const screen = useScreen();
  const { toast, attempt } = useToasts();
  const [live, setLive] = useState<Live>();
  const ctrl = useSignal(false);
  const screenReader = browserState.screenReader.value;

  const place = { to: { at } };
  useFiles(place, host, {
    focus: () => live?.xterm.terminal.focus(),
    insert(text) {
      // Once the person has left, the pane may have gone on to something that the path is not meant for.
      if (!live || !streams || document.activeElement !== live.xterm.terminal.textarea) return false;
      live.field.finish();
      feed.send({ paste: `${text} ` });
      live.scrollback.resume();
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
    const xterm = new XtermView(room, theme, feed.size);
    feed.drawIn(xterm);
    const { terminal } = xterm;
    const gone = new AbortController();
    const refuse = (reason: unknown): void => toast(messageOf(reason));
    const source: ScrollbackSource = {
      read: (rows, signal) => link.stream("terminal.history", { ...at, rows }, signal),
      redraw: () => feed.redraw(),
      offersClicks: () => feed.inControl.value && !feed.keepsSize,
      refuse,
    };
    const scrollback = new Scrollback(xterm, element, source, gone.signal);
    const target: InputTarget = {
      send(input) {
        if ("scroll" in input && !target.scrollsPane())
          return scrollback.scroll(input.scroll === "up" ? -input.lines : input.lines);
        const modified = ctrl.value ? withCtrl(input) : undefined;
        if (modified) ctrl.value = false;
        feed.send(modified ?? input);
        if (!isTyping(input)) return;
        scrollback.resume();
        xterm.follower.resume();
      },
      inControl: () => feed.inControl.value,
      scrollsPane: () => feed.inControl.value && !xterm.scrollsInPage && !scrollback.reason.value,
      scrolledBack: () => feed.scrolledBack.value || scrollback.reason.value !== undefined,
      copy: handleCopy(terminal, element, scrollback, refuse),
      refuse,
    };
    const field = forwardInput(terminal, element, target, () =>
      attempt(clipboardImages().then((files) => uploads.add(place, files))),
    );
    forwardWheel(terminal, element, target);
    forwardSwipes(terminal, element, target);
    offerButtons(terminal, target);
    const pointedLink = followLinks(
      terminal,
      () => world.elsewhere.value || world.machine(at.machine)?.remote !== false,
      openLink,
      async (rows) => (await Array.fromAsync(source.read(rows, gone.signal))).flatMap((part) => part.rows),
    );
    let taking: ReturnType<typeof setTimeout> | undefined;
    const card = element.parentElement as HTMLElement;
    card.addEventListener("mousedown", () => clearTimeout(taking), true);
    card.addEventListener("click", ({ target }) => {
      // The card's margin counts as the terminal, and its buttons do not.
      if (target !== card && !element.contains(target as Node)) return;
      terminal.focus();
      // Neither a drag that selects text nor a click on a link means that the person wants to type.
      if (terminal.hasSelection() || pointedLink.value) return;
      // Where control resizes the pane, it would move the text between the clicks of a double click.
      if (feed.keepsSize || browserState.touchScreen.value) feed.takeControl();
      else taking = setTimeout(() => feed.takeControl(), DOUBLE_CLICK_MS);
    });
    terminal.textarea?.addEventListener("blur", () => {
      clearTimeout(taking);
      feed.releaseControl();
    });
    terminal.textarea?.setAttribute("aria-label", "Terminal input. F6 leaves it.");
    element.closest<HTMLElement>(".pane")?.addEventListener("keydown", (event) => focusOnTyping(event, xterm), gone);
    if (terminal.textarea) earlyInput.replay(terminal.textarea, (text) => target.send({ text }));
    setLive({ xterm, field, scrollback, pointedLink, send: target.send });
    return () => {
      gone.abort();
      xterm.dispose();
    };
  }, []);

  useLayoutEffect(() => {
    if (live) live.xterm.terminal.options.theme = theme;
  }, [live, theme]);
  useLayoutEffect(() => {
    if (live) live.xterm.terminal.options.screenReaderMode = screenReader;
  }, [live, screenReader]);

  const behind = feed.scrolledBack.value ? "scrolled" : live?.scrollback.reason.value;
  const pointed = live?.pointedLink.value;
  return (
    <>
      {live && browserState.touchScreen.value && (
        <KeyRow ctrl={ctrl} send={live.send} focus={() => live.xterm.terminal.focus()} />
      )}
      <CopyOffer at={at} host={host} streams={streams} />
      {pointed && (
        <p class="link-target">
          {pointed.forwarded && `On ${world.machine(at.machine)?.name}: `}
          {pointed.address}
        </p>
      )}
      {behind && (
        <Button
          primary
          class="scrolled-back"
          // Preventing the default lets the terminal keep the focus, and so keep control of the pane.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => {
            live?.xterm.terminal.focus();
            if (feed.scrolledBack.value) feed.showLatest();
            live?.scrollback.resume();
          }}
        >
          {behind === "scrolled" ? "Scrolled back" : "Paused"}. Show the latest
        </Button>
      )}
    </>
  );
}
