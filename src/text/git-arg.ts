export const [UNCOMMITTED, BRANCH, REVIEWED] = ["uncommitted", "branch", "reviewed"];

const HASH = "(?:[0-9a-f]{40}|[0-9a-f]{64})";
const RANGE = `${HASH}\\.\\.${HASH}`;
const CHANGE = `(${UNCOMMITTED}|${BRANCH}|${REVIEWED}|${HASH}|${RANGE})(?:@(${RANGE})|:(refs/[^\\s:]+|${HASH}))?`;
const ARG = new RegExp(`^(/(?:.*/)?)(?: ${CHANGE})?$`);

export interface GitArg {
  root: string;
  /** `uncommitted`, `branch`, `reviewed`, a commit's full hash, or two hashes with `..` between them. */
  change: string;
  /** The range that a commit was chosen from, so that the card goes on offering the range's other commits. */
  within?: string;
  /** The base that the agent has given its branch, as a ref's full name or a commit's hash. */
  base?: string;
}

/** Returns undefined for an argument that `open` would never have made. */
export function parseGitArg(arg: string): GitArg | undefined {
  const [, root, change = UNCOMMITTED, within, base] = ARG.exec(arg) ?? [];
  return root === undefined ? undefined : { root, change, within, base };
}

/** Whether the change's new side is the work tree. */
export function isLive(change: string): boolean {
  return [UNCOMMITTED, BRANCH, REVIEWED].includes(change);
}

/** Returns the commit at which a change ends, or undefined if it ends in the work tree. */
export function endOf(change: string): string | undefined {
  return isLive(change) ? undefined : change.split("..").at(-1);
}

export function isHash(word: string): boolean {
  return new RegExp(`^${HASH}$`).test(word);
}

/** Returns the word for a change that `open` cannot mistake for a ref, since no ref's name can have a colon. */
export function wordFor(change: string): string {
  return change === BRANCH || change === REVIEWED ? `:${change}` : change;
}

export function abbreviate(change: string): string {
  return change.replace(/[0-9a-f]{40,}/g, (hash) => hash.slice(0, 7));
}
