import { type ReadonlySignal, signal } from "@preact/signals";
import type { Terminal } from "@xterm/xterm";
import { addressesAt } from "./addresses.ts";
import { type LinkTarget, plainTarget } from "./link-target.ts";
import { readsMouse } from "./mouse.ts";

/** Makes plain addresses, lines of files and OSC 8 links clickable, and returns the link under the pointer. */
export function followLinks(
  terminal: Terminal,
  isRemote: () => boolean,
  follow: (target: LinkTarget) => void,
): ReadonlySignal<LinkTarget | undefined> {
  const pointed = signal<LinkTarget | undefined>(undefined);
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
      if (target && event.button === 0 && !forProgram && !terminal.hasSelection()) follow(target);
    },
  };
  terminal.options.linkHandler = handler;
  terminal.registerLinkProvider({
    provideLinks: (row, give) =>
      give(addressesAt(terminal.buffer.active, terminal.cols, row).map((address) => ({ ...address, ...handler }))),
  });
  return pointed;
}
