import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { codeOf, OvviError } from "../protocol/errors.ts";
import { baseFolder } from "../protocol/launch.ts";
import { shorten } from "../protocol/text.ts";
import { type FileLine, parseFileLine } from "../text/file-line.ts";
import { repositoryOf } from "./git/run.ts";
import type { PathContext } from "./kind.ts";

/** Something that a card can open. A folder's path ends in a slash. */
export type Subject = { url: string } | { file: string; at?: FileLine } | { folder: string; repository?: string };

const ADDRESS = /^[a-z][a-z\d+.-]*:\/\//i;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\]):\d+([/?#]|$)/i;

export async function findSubject(word: string, { machine, cwd }: PathContext): Promise<Subject> {
  const named = /^file:\/\//i.test(word) ? pathInAddress(word, machine.remote) : undefined;
  if (named) return findSubject(named, { machine, cwd });
  if (ADDRESS.test(word)) return { url: word };
  if (cwd === "" && LOOPBACK.test(word)) return { url: `http://${word}` };
  const path = absolutePath(word, cwd);
  const found = word === "" ? null : await machine.files.stat({ path }).catch(asAbsent);
  if (found?.kind === "file") return { file: path };
  if (found?.kind === "folder")
    return { folder: path.replace(/\/?$/, "/"), repository: await repositoryOf(machine, path) };
  if (found) throw new OvviError("bad_argument", `${path} is neither a regular file nor a folder`);
  if (LOOPBACK.test(word)) return { url: `http://${word}` };
  const at = parseFileLine(path);
  const file = at && (await machine.files.stat({ path: at.path }).catch(asAbsent));
  if (at && file?.kind === "file") return { file: at.path, at };
  throw new OvviError(
    "bad_argument",
    word ? `${shorten(path, 300)} does not exist on ${machine.name}` : "the path is empty",
  );
}

/** Returns undefined for another host's file, and for local HTML, which the browser card shows. */
function pathInAddress(address: string, remote: boolean): string | undefined {
  try {
    const url = new URL(address);
    const path = fileURLToPath(url);
    if ((!remote && /\.html?$/i.test(path)) || path.includes("\0")) return undefined;
    return parseFileLine(url.hash)?.path === "" ? path + url.hash : path;
  } catch {
    return undefined;
  }
}

export function absolutePath(word: string, cwd: string): string {
  return posix.resolve("/", baseFolder(word, cwd), word);
}

/** A name that is too long, or a loop of symlinks, counts as a missing file. */
function asAbsent(error: unknown): null {
  if (codeOf(error) === "ENAMETOOLONG" || codeOf(error) === "ELOOP") return null;
  throw error;
}

/** Returns the subject as a label's argument. A folder is widened to its repository. */
export function subjectArg(subject: Subject): string {
  return "url" in subject ? subject.url : "file" in subject ? subject.file : (subject.repository ?? subject.folder);
}

export function atMost(count: number, words: readonly string[], usage: string): void {
  const extra = words[count];
  if (extra === undefined) return;
  throw new OvviError("usage", `unexpected argument ${JSON.stringify(shorten(extra, 80))}; usage: ovvi open ${usage}`);
}
