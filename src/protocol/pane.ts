export const DESK = "desk";

export interface PaneAddress {
  /** The session is absent for a pane in the asker's own session, and for the desk's panes. */
  session?: string;
  pane: string;
}

/** Parses `w1:p3` or `<session>/w1:p3`. It lives here because the client needs it too, for `--pane`. */
export function parseHerdrPane(text: string): PaneAddress | undefined {
  const [, session, pane] = /^(?:([\w.-]+)\/)?(w[0-9A-Za-z]+:p[0-9A-Za-z]+)$/.exec(text) ?? [];
  return pane === undefined ? undefined : { session, pane };
}

export function isOnDesk(pane: string): boolean {
  return pane === DESK || pane.startsWith(`${DESK}:`);
}

/** herdr keeps a named session's socket in a folder of that name. */
export function sessionNameOf(socket: string): string | undefined {
  const parts = socket.split("/");
  return parts.pop() === "herdr.sock" && parts[parts.length - 2] === "sessions" ? parts.pop() : undefined;
}
