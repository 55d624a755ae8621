import { type ReadonlySignal, signal } from "@preact/signals";
import type { Terminal } from "@xterm/xterm";
import { addressesAt } from "./addresses.ts";
import { type LinkTarget, plainTarget } from "./link-target.ts";
import { DOUBLE_CLICK_MS, readsMouse } from "./mouse.ts";

/** Makes plain addresses, lines of files and OSC 8 links clickable, and returns the link under the pointer. */
export function followLinks(
  terminal: Terminal,
  isRemote: () => boolean,
  follow: (target: LinkTarget) => void,
): ReadonlySignal<LinkTarget | undefined> {
  const pointed = signal<LinkTarget | undefined>(undefined);
  let opening: ReturnType<typeof setTimeout> | undefined;
  terminal.element?.addEventListener("mousedown", ({ detail }) => detail > 1 && clearTimeout(opening));
  const handler = {
    hover(_event: MouseEvent, text: string): void {
      pointed.value = plainTarget(text, isRemote());
    },
    leave(): void {
      pointed.value = undefined;
    },
    activate(event: MouseEvent, text: string): void {
      const target = plainTarget(text, isRemote());
      const forProgram = readsMouse(terminal) && !event.shiftKey;
      if (!target || event.button !== 0 || forProgram || terminal.hasSelection()) return;
      // This click may be the first of two or three that select the link or its line.
      opening = setTimeout(() => follow(target), DOUBLE_CLICK_MS);
    },
  };
  terminal.options.linkHandler = handler;
  terminal.registerLinkProvider({
    provideLinks: (row, give) =>
      give(addressesAt(terminal.buffer.active, terminal.cols, row).map((address) => ({ ...address, ...handler }))),
  });
  return pointed;
}
