import { posix } from "node:path";
import { unescape as decodeAddress } from "node:querystring";
import { readText } from "../../cards/read-text.ts";
import type { Machine } from "../../machine/machine.ts";
import type { GrantLimit } from "../grants/file-grant.ts";
import { isIgnored } from "./ignored.ts";

/** Each source file may be read again for every request, so only the latest are remembered. */
const MAX_SOURCES = 32;
const MAX_ADDRESS_LENGTH = 400;
const ENTITIES: Record<string, string> = { amp: "&", apos: "'", quot: '"' };
/** These patterns match what comes before and after an address in Markdown, HTML, CSS and JavaScript. */
const [OPENER, CLOSER] = [/(?:["'`(<=,]|\]:)\s*/g, /(?=[?#"'`)>\s\\]|$)/];

/**
 * Limits a grant to the files that its document names, directly or through other files. An ignored source file is
 * served only if git ignores the document too, as with a report. `isShown` says whether a review shows a file anyway.
 */
export function namedFiles(machine: Machine, isShown: (path: string) => Promise<boolean>): GrantLimit {
  let sources: string[] = [];
  return async ({ document, root, path, real }) => {
    async function isNamed(): Promise<boolean> {
      for (const source of [document, ...sources]) {
        const text = await readText(machine, source).catch(() => undefined);
        // An address in a script can be relative to the script's page.
        const folders = [posix.dirname(source), posix.dirname(document)];
        if (text && (namesPath(text, path, folders, root) || namesPath(unescaped(text), path, folders, root)))
          return true;
      }
      return false;
    }
    const isPrivate = async (): Promise<boolean> =>
      isSource(real) && (await isIgnored(machine, real)) && !(await isIgnored(machine, document));

    if (path === document) return true;
    const allowed = ((await isNamed()) && !(await isPrivate())) || (await isShown(path));
    if (allowed && isSource(path)) sources = [...new Set([path, ...sources])].slice(0, MAX_SOURCES);
    return allowed;
  };
}

/** A page, a style sheet or a script can name further files. */
function isSource(path: string): boolean {
  return !/^(image|font|audio|video)\//.test(Bun.file(path.toLowerCase()).type);
}

/** Undoes Markdown's backslash escapes, HTML's entities and then percent-encoding. */
function unescaped(text: string): string {
  return text
    .replace(/\\([!-/:-@[-`{-~])/g, "$1")
    .replace(/&(amp|apos|quot|#x[\da-f]{1,4}|#\d{1,5});/gi, (_, name: string) =>
      name.startsWith("#") ? String.fromCharCode(Number(`0${name.slice(1)}`)) : (ENTITIES[name.toLowerCase()] ?? ""),
    )
    .replace(/(%[\da-f]{2})+/gi, (bytes) => decodeAddress(bytes));
}

/** Whether `text` names `path`. A relative address starts from `folders`, and an absolute one from `root` or `/`. */
function namesPath(text: string, path: string, folders: string[], root: string): boolean {
  // A folder's address stands for its index.
  const targets = [path, path.replace(/(?<=\/)index\.html$/, "")];
  const endings = targets.map((target) => /[^/]*\/?$/.exec(target)?.[0] ?? "");
  const pattern = new RegExp(`(?:${endings.map((name) => RegExp.escape(name)).join("|")})${CLOSER.source}`, "g");
  for (const { 0: ending, index } of text.matchAll(pattern)) {
    const before = text.slice(Math.max(0, index - MAX_ADDRESS_LENGTH), index);
    for (const opener of before.matchAll(OPENER)) {
      const address = before.slice(opener.index + opener[0].length) + ending;
      const starts = address.startsWith("/") ? [root, "/"] : folders;
      if (starts.some((start) => targets.includes(posix.join(start, address)))) return true;
    }
  }
  return false;
}
