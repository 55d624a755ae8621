/** As far as git looks to tell binary from text. */
const SNIFFED_BYTES = 8000;
const UTF16: Record<string, "utf-16le" | "utf-16be"> = { fffe: "utf-16le", feff: "utf-16be" };

/** A file's text as it is shown and edited, and what it takes to write it back the same. */
export interface Decoded {
  text: string;
  bom: boolean;
  /** What `\n` stands for. A file that mixes them has `\n` here, and keeps each `\r` in its text. */
  ending: "\n" | "\r\n" | "\r";
  /** If not, the text is only the best that can be shown, and must never be saved. */
  utf8: boolean;
}

/** Undefined for a binary file. */
export function decode(bytes: Uint8Array): Decoded | undefined {
  const wide = UTF16[bytes.subarray(0, 2).toHex()];
  if (!wide && bytes.subarray(0, SNIFFED_BYTES).includes(0)) return undefined;
  const exact = strictly(bytes);
  const raw = exact ?? new TextDecoder(wide).decode(bytes);
  const ending = !raw.includes("\r") || /(?<!\r)\n/.test(raw) ? "\n" : raw.includes("\n") ? "\r\n" : "\r";
  const bom = bytes.subarray(0, 3).toHex() === "efbbbf";
  return { text: ending === "\n" ? raw : raw.replaceAll(ending, "\n"), bom, ending, utf8: exact !== undefined };
}

export function encode({ text, bom, ending }: Decoded): Uint8Array {
  return new TextEncoder().encode((bom ? "\uFEFF" : "") + text.replaceAll("\n", ending));
}

function strictly(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
