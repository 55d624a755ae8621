export const MAILBOXES = ["rpc", "sandbox"] as const;
export type MailboxName = (typeof MAILBOXES)[number];

/** Ignores `XDG_CACHE_HOME` on purpose: a pane's environment and an SSH login's differ. */
export function cacheFolder(home: string): string {
  return `${home}/.cache/ovvi`;
}

export function mailboxFolder(home: string, mailbox: MailboxName): string {
  return `${cacheFolder(home)}/${mailbox}`;
}

/** This folder holds agents' logs and open items. A sandbox keeps its own in the one folder that it can write. */
export function agentsFolder(home: string, writer: MailboxName): string {
  return writer === "rpc" ? `${cacheFolder(home)}/agents` : mailboxFolder(home, writer);
}

/** Whether `path` is `folder` or lies under it. Only the text is compared, so no link is followed. */
export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

export function itemPath(folder: string, request: string): string {
  return `${folder}/${request}.item`;
}

/** The proof of who made a confined request is in the mailbox that no sandbox can write. */
export function proofPath(home: string, request: string): string {
  return `${mailboxFolder(home, "rpc")}/${request}.proof`;
}

/** This folder says which listener tells the person of each thing. */
export function claimsFolder(home: string): string {
  return `${cacheFolder(home)}/claims`;
}

/** This folder holds the person's messages to agents. No sandbox can write in it. */
export function messagesFolder(home: string): string {
  return `${cacheFolder(home)}/messages`;
}

/**
 * This folder has a folder for each review, with its rounds. Those hold the person's words, and so are not in the cache.
 * It ignores `XDG_STATE_HOME`, so that all listeners of a machine agree. No sandbox can write in it.
 */
export function reviewsFolder(home: string): string {
  return `${home}/.local/state/ovvi/reviews`;
}

/** The ending of a folder that holds saved standard input. It is in a mailbox, the only place a sandbox can write. */
export const SAVED_INPUT_ENDING = ".input";

/** Returns the path of a listener's FIFO in a mailbox's folder. */
export function wakePath(folder: string, listener: string): string {
  return `${folder}/${listener}.wake`;
}

export function presenceFolder(home: string): string {
  return `${cacheFolder(home)}/presence`;
}

/** This folder has a file for each listener that serves the desk unasked. The file stays while its listener is away. */
export function deskFolder(home: string): string {
  return `${cacheFolder(home)}/desk`;
}

/** This folder holds the files that the person hands to an agent. */
export function uploadsFolder(home: string): string {
  return `${cacheFolder(home)}/uploads`;
}

/** This folder has the script that starts each agent, until the agent's pane has run it. No sandbox can write in it. */
export function launchesFolder(home: string): string {
  return `${cacheFolder(home)}/launches`;
}

/** This file, in a worktree's own git folder, says that ovvi made the worktree. It names the branch if ovvi made that too. */
export const MADE_BY_OVVI = "ovvi";

/** This folder has a folder for each project, with the worktrees of its tasks. They are the person's work. */
export function worktreesFolder(home: string): string {
  return `${home}/worktrees`;
}

/** This file has a line for each worktree that ovvi has removed: its folder, branch and first checkout, between tabs. */
export function removedWorktreesPath(home: string): string {
  return `${cacheFolder(home)}/removed-worktrees`;
}

export function binFolder(home: string): string {
  return `${cacheFolder(home)}/bin`;
}

export function bellProgram(home: string): string {
  return `${binFolder(home)}/ovvi-bell`;
}

export type Environment = Readonly<Record<string, string | undefined>>;
