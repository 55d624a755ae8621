import { posix } from "node:path";
import type { MachineApi } from "../../machine/contract.ts";
import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import { BRANCH, parseGitArg, REVIEWED, UNCOMMITTED, wordFor } from "../../text/git-arg.ts";
import type { Checkout, PathContext } from "../kind.ts";
import { atMost, findSubject } from "../subject.ts";
import { readCheckout } from "./checkout.ts";
import { fullName, readRecords } from "./refs.ts";
import { runGit } from "./run.ts";
import { findSides } from "./sides.ts";

type Naming = (machine: MachineApi, root: string, word: string) => Promise<string>;

/** Resolves the words after `git` into the git card's argument. */
export async function resolveChange(words: readonly string[], from: PathContext): Promise<string> {
  atMost(2, words, `git [<folder>] [${UNCOMMITTED} | ${BRANCH} | ${REVIEWED} | <ref> | <ref>..<ref> | <ref>...<ref>]`);
  return resolveBy((machine, root, word) => changeNamed(machine, root, word, from.base), words, from);
}

/** Returns what a change that `words` named ends at. A range belongs to the branch that is written at its end. */
export async function checkoutOf(
  arg: string,
  words: readonly string[],
  from: PathContext,
): Promise<Checkout | undefined> {
  const parsed = parseGitArg(arg);
  const written = words
    .at(-1)
    ?.split(/\.{2,3}/)
    .at(-1)
    ?.replace(/^refs\/heads\/|[~^].*/g, "");
  return parsed && readCheckout(from.machine, parsed, from.branch ?? written);
}

/** Resolves words into a plugin's argument. A plugin is promised only the uncommitted changes or one commit. */
export function resolveForPlugin(words: readonly string[], from: PathContext): Promise<string> {
  return resolveBy(commitNamed, words, from);
}

async function resolveBy(naming: Naming, words: readonly string[], from: PathContext): Promise<string> {
  const argFor = async (path: string, word: string): Promise<string> => {
    const root = await repositoryRoot(path, from);
    return `${root} ${word === UNCOMMITTED ? word : await naming(from.machine, root, word)}`;
  };
  const [word = ".", ref] = words;
  if (ref !== undefined || words.length === 0) return argFor(word, ref ?? UNCOMMITTED);
  // One word is a path if there is such a path, and else a change in the current folder.
  try {
    await findSubject(word, from);
  } catch (absent) {
    const isSurelyChange = /^:?branch$|^[^/]*[^./]\.\.|\.\.[^./]/.test(word);
    return argFor(".", word).catch((error: unknown) => Promise.reject(isSurelyChange ? error : absent));
  }
  return argFor(word, UNCOMMITTED);
}

async function repositoryRoot(path: string, from: PathContext): Promise<string> {
  let subject = await findSubject(path, from);
  if ("file" in subject) subject = await findSubject(posix.dirname(subject.file), from);
  const root = "folder" in subject ? subject.repository : undefined;
  if (!root)
    throw new OvviError(
      "bad_argument",
      `${shorten(path, 300)} is not in a git repository that git can open, or git is not installed`,
    );
  return root;
}

/** Resolves a word into a change. A ref wins over any other meaning of its name, such as `branch`. */
async function changeNamed(machine: MachineApi, root: string, word: string, base?: string): Promise<string> {
  if (parseGitArg(`/ ${word}`)?.within) return word;
  const hash = await lookUpCommit(machine, root, word);
  if (hash) return hash;
  const live = [BRANCH, REVIEWED].find((change) => word === change || word === wordFor(change));
  if (live === BRANCH) {
    const given = base === undefined ? undefined : await baseNamed(machine, root, base);
    await findSides(machine, { root, change: BRANCH, base: given });
    return given ? `${BRANCH}:${given}` : BRANCH;
  }
  if (live) return live;
  const [, left, dots, right] = /^(.*?)(\.{2,3})(.*)$/.exec(word) ?? [];
  if (!dots) throw noCommit(root, word);
  const [first, last] = [left || "HEAD", right || "HEAD"];
  const [start, end] = await Promise.all([commitNamed(machine, root, first), commitNamed(machine, root, last)]);
  if (dots === "..") return `${start}..${end}`;
  const fork = (await runGit(machine, root, ["merge-base", start, end])).stdout.toString().trim();
  if (fork) return `${fork}..${end}`;
  const names = `${shorten(first, 80)} and ${shorten(last, 80)}`;
  throw new OvviError(
    "bad_argument",
    `${names} have no commit in common in ${root}; two dots compare them as they are`,
  );
}

/** A branch is kept by its name, so that the card follows a rebase onto it. */
async function baseNamed(machine: MachineApi, root: string, name: string): Promise<string> {
  return fullName(name, await readRecords(machine, root)) ?? commitNamed(machine, root, name);
}

async function commitNamed(machine: MachineApi, root: string, ref: string): Promise<string> {
  return (await lookUpCommit(machine, root, ref)) ?? Promise.reject(noCommit(root, ref));
}

/** The ref goes by stdin, so it cannot be an option. `^{commit}` is a second step, as `:/text` would swallow it. */
async function lookUpCommit(machine: MachineApi, root: string, ref: string): Promise<string | undefined> {
  const lookUp = async (name: string): Promise<string | undefined> => {
    const { stdout } = await runGit(machine, root, ["cat-file", "--batch-check"], { stdin: Buffer.from(`${name}\n`) });
    return /^([0-9a-f]{40,64}) \w+ \d+\n$/.exec(stdout.toString())?.[1];
  };
  const object = await lookUp(ref);
  return object && lookUp(`${object}^{commit}`);
}

function noCommit(root: string, ref: string): OvviError {
  return new OvviError("bad_argument", `${JSON.stringify(shorten(ref, 80))} names no commit in ${root}`);
}
