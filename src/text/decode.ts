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
  return { text, bom: hasBom(bytes), ending, utf8: ifExact(raw, bytes) !== undefined };
}

/** Gives UTF-8 text with its own byte order mark, line endings and NULs, and undefined for any other bytes. */
export function exactText(bytes: Uint8Array): string | undefined {
  return ifExact(legacyHookDecode(bytes), bytes);
}

export function encode({ text, bom, ending }: Decoded): Uint8Array {
  return new TextEncoder().encode((bom ? "\uFEFF" : "") + text.replaceAll("\n", ending));
}

/** Puts back the byte order mark that decoding dropped, and gives the result if its UTF-8 is those very bytes. */
function ifExact(raw: string, bytes: Uint8Array): string | undefined {
  const whole = (hasBom(bytes) ? "\uFEFF" : "") + raw;
  const saved = new TextEncoder().encode(whole);
  return saved.length === bytes.length && saved.every((byte, at) => byte === bytes[at]) ? whole : undefined;
}

function hasBom(bytes: Uint8Array): boolean {
  return bytes.subarray(0, 3).toHex() === "efbbbf";
}
