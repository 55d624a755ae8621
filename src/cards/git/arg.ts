import { posix } from "node:path";
import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import type { PathContext } from "../kind.ts";
import { atMost, findSubject } from "../subject.ts";
import { runGit } from "./run.ts";

export const UNCOMMITTED = "uncommitted";

/** What a git card shows: the uncommitted changes, or the commit with that full hash. */
export interface GitArg {
  root: string;
  change: string;
}

/** Undefined for an argument that `open` would never have made. */
export function parseGitArg(arg: string): GitArg | undefined {
  const [, root, change = UNCOMMITTED] = /^(\/(?:.*\/)?)(?: (uncommitted|[0-9a-f]{40}|[0-9a-f]{64}))?$/.exec(arg) ?? [];
  return root === undefined ? undefined : { root, change };
}

export async function resolveChange(words: readonly string[], from: PathContext): Promise<string> {
  atMost(2, words, `git [<folder>] [${UNCOMMITTED} | <ref>]`);
  const [word = ".", ref] = words;
  if (ref !== undefined || words.length === 0) return changeIn(word, ref ?? UNCOMMITTED, from);
  // One word is a path if there is such a path, and else a change in the current folder.
  try {
    await findSubject(word, from);
  } catch (absent) {
    return changeIn(".", word, from).catch(() => Promise.reject(absent));
  }
  return changeIn(word, UNCOMMITTED, from);
}

async function changeIn(word: string, ref: string, from: PathContext): Promise<string> {
  let subject = await findSubject(word, from);
  if ("file" in subject) subject = await findSubject(posix.dirname(subject.file), from);
  const root = "folder" in subject ? subject.repository : undefined;
  if (!root) throw new OvviError("bad_argument", `${shorten(word, 300)} is not in a git repository that git can open`);
  if (ref === UNCOMMITTED) return `${root} ${ref}`;
  // By standard input, where nothing can be an option. It is peeled apart, since `:/text` would swallow the suffix.
  const lookUp = async (name: string): Promise<string | undefined> => {
    const { stdout } = await runGit(from.machine, root, ["cat-file", "--batch-check"], {
      stdin: Buffer.from(`${name}\n`),
    });
    return /^([0-9a-f]{40,64}) \w+ \d+\n$/.exec(stdout.toString())?.[1];
  };
  const object = await lookUp(ref);
  const hash = object && (await lookUp(`${object}^{commit}`));
  if (!hash) throw new OvviError("bad_argument", `${JSON.stringify(shorten(ref, 80))} names no commit in ${root}`);
  return `${root} ${hash}`;
}
