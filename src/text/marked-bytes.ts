import { isUtf8 } from "node:buffer";

/** Matches a run of UTF-8 characters of more than one byte, or else one byte that is not ASCII. */
const BEYOND_ASCII =
  /((?:[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf])[\x80-\xbf]){1,1000})|[\x80-\xff]/g;

/** Decodes UTF-8, and writes any other byte as `‹E9›`, so that two texts that differ never look alike. */
export function markedText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString("latin1")
    .replace(BEYOND_ASCII, (byte, run?: string) =>
      run ? Buffer.from(run, "latin1").toString() : `‹${byte.charCodeAt(0).toString(16).toUpperCase()}›`,
    );
}
