import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";

/** Git looks this far for a NUL, to tell binary from text. */
const BINARY_SPAN = 8000;

/** A file's text as it is shown and edited, and what it takes to write it back the same. */
export interface Decoded {
  text: string;
  bom: boolean;
  /** The line ending that `\n` stands for. A file that mixes endings has `\n` here, and keeps each `\r` in its text. */
  ending: "\n" | "\r\n" | "\r";
  /** Whether saving the text gives the same bytes back. If not, the text is only for display, and must not be saved. */
  utf8: boolean;
}

/** Reads bytes by the Encoding Standard's "decode", as a browser reads a page. A binary file gives undefined. */
export function decode(bytes: Uint8Array): Decoded | undefined {
  const raw = legacyHookDecode(bytes);
  if (raw.slice(0, BINARY_SPAN).includes("\0")) return undefined;
  const ending = !raw.includes("\r") || /(?<!\r)\n/.test(raw) ? "\n" : raw.includes("\n") ? "\r\n" : "\r";
  const text = ending === "\n" ? raw : raw.replaceAll(ending, "\n");
  const bom = bytes.subarray(0, 3).toHex() === "efbbbf";
  const saved = encode({ text, bom, ending });
  return { text, bom, ending, utf8: saved.length === bytes.length && saved.every((byte, at) => byte === bytes[at]) };
}

/** Gives UTF-8 text with its own byte order mark and line endings, and undefined for any other bytes. */
export function exactText(bytes: Uint8Array): string | undefined {
  const decoded = decode(bytes);
  return decoded?.utf8 ? asSaved(decoded) : undefined;
}

export function encode(decoded: Omit<Decoded, "utf8">): Uint8Array {
  return new TextEncoder().encode(asSaved(decoded));
}

function asSaved({ text, bom, ending }: Omit<Decoded, "utf8">): string {
  return (bom ? "\uFEFF" : "") + (ending === "\n" ? text : text.replaceAll("\n", ending));
}
