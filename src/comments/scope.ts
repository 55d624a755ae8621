/** The path of every comment on a plan, since a plan is not a file. */
export const PLAN = "plan";

/** Returns the key that comments are kept under. A git card uses its repository's, whichever change it shows. */
export function scopeOf(machine: string, kind: string, arg: string): string {
  return JSON.stringify([machine, kind, kind === "git" ? arg.replace(/\/ \S+$/, "/") : arg]);
}

/** A card has a scope of its own if another agent's work was in the usual scope when the card opened. */
export function ownScopeOf(machine: string, { kind, arg, iid }: { kind: string; arg: string; iid: string }): string {
  return JSON.stringify([...JSON.parse(scopeOf(machine, kind, arg)), iid]);
}

export function scopeMachine(scope: string): string {
  return (JSON.parse(scope) as string[])[0] ?? "";
}

/** The file, folder or repository that the comments are on. */
export function scopePath(scope: string): string {
  return (JSON.parse(scope) as string[])[2] ?? "";
}
