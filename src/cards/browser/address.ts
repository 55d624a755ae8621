import { fileURLToPath, pathToFileURL } from "node:url";
import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import type { PathContext } from "../kind.ts";
import { atMost, findSubject } from "../subject.ts";

/** A word that begins with one of these schemes is never taken for a file's name. */
const SCHEMES = /^(https?|javascript|data|blob|about):$/;

export async function resolveAddress(words: readonly string[], from: PathContext): Promise<string> {
  atMost(1, words, "browser <URL or HTML file>");
  const [word] = words;
  if (word === undefined) throw new OvviError("usage", "usage: ovvi open browser <URL or HTML file>");
  const url = URL.parse(word);
  if (url && SCHEMES.test(url.protocol)) return checkedAddress(word);
  if (url?.protocol === "file:") return fileAddress(filePathIn(url), url.search + url.hash, from);
  // A file's name can itself contain a `?` or `#`.
  const [, path = word, rest = ""] = /^([^?#]+)([?#].*)$/.exec(word) ?? [];
  const whole = await findSubject(word, from).catch((error: unknown) => {
    if (rest === "") throw error;
    return undefined;
  });
  if (whole && "url" in whole) return checkedAddress(whole.url);
  return whole ? fileAddress(word, "", from) : fileAddress(path, rest, from);
}

function checkedAddress(text: string): string {
  webAddress(text, "an http://, https:// or file:// address");
  return text;
}

/** Parses an http or https address. `wanted` ends the error message for any other text. */
export function webAddress(text: string, wanted: string): URL {
  const url = URL.parse(text);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new OvviError("bad_argument", `${shorten(text, 80)} is not ${wanted}`);
  }
  // The address goes into the card's label, which every device that follows the session sees.
  if (url.username || url.password) throw new OvviError("bad_argument", "an address may hold no user name or password");
  if (url.port === "0") throw new OvviError("bad_argument", "a port is a number from 1 to 65535");
  return url;
}

function filePathIn(url: URL): string {
  try {
    return fileURLToPath(url);
  } catch {
    throw new OvviError("bad_argument", `${shorten(url.href, 300)} names no file of this computer`);
  }
}

async function fileAddress(path: string, rest: string, from: PathContext): Promise<string> {
  if (from.machine.remote) {
    throw new OvviError(
      "bad_argument",
      "browser opens files only of the listener's computer; explorer previews HTML from any machine",
    );
  }
  const subject = await findSubject(path, from);
  if ("file" in subject && /\.x?html?$/i.test(subject.file)) return pathToFileURL(subject.file).href + rest;
  throw new OvviError("bad_argument", `${shorten(path, 300)} is not an HTML file`);
}
