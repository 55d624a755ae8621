/** The path of every comment on a plan, since a plan is not a file. */
export const PLAN = "plan";
/** No branch can have this name. */
const DETACHED = "HEAD";

/** What a review is of: a file, a folder, a page, an agent's plan, or one branch of a repository. */
export interface ReviewSubject {
  kind: string;
  path: string;
  /** Work on a detached HEAD has no branch. */
  branch?: string;
}

/**
 * Returns the key under which a listener keeps the unsent comments on a subject. A git card needs its `checkout`. Until
 * that is known, the card has its repository's scope, which the first branch that is found there takes over.
 */
export function scopeOf(machine: string, kind: string, arg: string, checkout?: { branch?: string }): string {
  if (kind !== "git") return JSON.stringify([machine, kind, arg]);
  const branch = checkout ? [`@${checkout.branch ?? DETACHED}`] : [];
  return JSON.stringify([machine, kind, arg.replace(/\/ \S+$/, "/"), ...branch]);
}

/** A card has a scope of its own if another agent's work was in the `shared` scope when the card opened. */
export function ownScopeOf(shared: string, iid: string): string {
  return JSON.stringify([...partsOf(shared), iid]);
}

/** Returns the iid of the card whose own scope this is, if it is one. */
export function cardOfScope(scope: string): string | undefined {
  return partsOf(scope)[hasBranch(scope) ? 4 : 3];
}

/** Returns the scope that the cards of this one's subject usually share. */
export function sharedScopeOf(scope: string): string {
  return JSON.stringify(partsOf(scope).slice(0, hasBranch(scope) ? 4 : 3));
}

/** Returns the scope of the whole repository, for that of one of its branches. */
export function withoutBranch(scope: string): string {
  return JSON.stringify(partsOf(scope).slice(0, 3));
}

export function hasBranch(scope: string): boolean {
  return partsOf(scope)[3]?.startsWith("@") === true;
}

export function subjectOf(scope: string): ReviewSubject {
  const [, kind = "", path = "", last = ""] = partsOf(scope);
  return { kind, path, branch: last.startsWith("@") && last !== `@${DETACHED}` ? last.slice(1) : undefined };
}

export function scopeMachine(scope: string): string {
  return partsOf(scope)[0] ?? "";
}

/** The file, folder or repository that the comments are on. */
export function scopePath(scope: string): string {
  return partsOf(scope)[2] ?? "";
}

function partsOf(scope: string): string[] {
  return JSON.parse(scope) as string[];
}
