import { type ReadonlySignal, signal } from "@preact/signals";
import type { ILink, Terminal } from "@xterm/xterm";
import type { HistoryRow } from "../../session/terminal.ts";
import { type Address, addressesAt, mayEndEarlier, withinLine } from "./addresses.ts";
import { type LinkTarget, plainTarget } from "./link-target.ts";
import { DOUBLE_CLICK_MS, readsMouse } from "./mouse.ts";

const MOST_ROWS = 10_000;

/** Makes plain addresses, lines of files and OSC 8 links clickable, and returns the link under the pointer. */
export function followLinks(
  terminal: Terminal,
  isRemote: () => boolean,
  follow: (target: LinkTarget) => void,
  readLines: (rows: number) => Promise<HistoryRow[]>,
): ReadonlySignal<LinkTarget | undefined> {
  const pointed = signal<LinkTarget | undefined>(undefined);
  let opening: ReturnType<typeof setTimeout> | undefined;
  terminal.element?.addEventListener("mousedown", ({ detail }) => detail > 1 && clearTimeout(opening));
  let visits = 0;
  /** `check` gives the link's true text, which may take a reading of the pane. */
  function handlerOf(
    check: (text: string) => Promise<string | undefined>,
  ): Pick<ILink, "activate" | "hover" | "leave"> {
    const targetOf = async (text: string): Promise<LinkTarget | undefined> =>
      plainTarget((await check(text)) ?? "", isRemote());
    return {
      async hover(_event: MouseEvent, text: string): Promise<void> {
        const [visit, target] = [++visits, await targetOf(text)];
        if (visit === visits) pointed.value = target;
      },
      leave(): void {
        visits++;
        pointed.value = undefined;
      },
      activate(event: MouseEvent, text: string): void {
        const forProgram = readsMouse(terminal) && !event.shiftKey;
        if (event.button !== 0 || forProgram || terminal.hasSelection()) return;
        // This click may be the first of two or three that select the link or its line.
        opening = setTimeout(() => targetOf(text).then((target) => target && follow(target)), DOUBLE_CLICK_MS);
      },
    };
  }
  function linkOf(address: Address, row: number): ILink {
    let history: Promise<HistoryRow[]> | undefined;
    async function check(): Promise<string | undefined> {
      if (!mayEndEarlier(address)) return address.text;
      history ??= readLines(Math.min(terminal.buffer.active.length, MOST_ROWS)).catch(() => []);
      return withinLine(address, row, await history);
    }
    return { text: address.text, range: address.range, ...handlerOf(check) };
  }
  terminal.options.linkHandler = handlerOf(async (text) => text);
  terminal.registerLinkProvider({
    provideLinks: (row, give) =>
      give(addressesAt(terminal.buffer.active, terminal.cols, row).map((address) => linkOf(address, row))),
  });
  refreshAfterWrites(terminal);
  return pointed;
}

/**
 * xterm.js keeps a row's links while the pointer stays on that row, whatever is drawn there meanwhile. So after a write,
 * the pointer is shown to it on another row and back, before it hears the next move or press.
 */
function refreshAfterWrites(terminal: Terminal): void {
  const screen = terminal.element?.querySelector(".xterm-screen") as HTMLElement;
  let isStale = false;
  terminal.onWriteParsed(() => {
    isStale = true;
  });
  function refresh({ type, isTrusted, buttons, clientX, clientY }: MouseEvent): void {
    if (!isStale || !isTrusted || (type === "mousemove" && buttons !== 0)) return;
    isStale = false;
    const { top, bottom } = screen.getBoundingClientRect();
    for (const y of [clientY > (top + bottom) / 2 ? top : bottom, clientY])
      screen.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY: y }));
  }
  for (const type of ["mousemove", "mousedown"] as const) terminal.element?.addEventListener(type, refresh, true);
}
