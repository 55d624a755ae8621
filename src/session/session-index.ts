import { onAbort } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import type { Target } from "./asker.ts";
import type { PaneRef, SessionRef } from "./ref.ts";
import { panesOf, type Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";

/** The sessions of every machine that is connected now. */
export class SessionIndex {
  /** Fires when a session comes or goes, or something in a session changes. */
  readonly changes = new Changes();
  private readonly machines = new Map<string, Sessions>();

  /** Adds a machine's sessions to the index until `signal` aborts. */
  enter(sessions: Sessions, signal: AbortSignal): void {
    const { id } = sessions.machine;
    this.machines.set(id, sessions);
    for (const source of [sessions.changes, sessions.contents]) source.listen(() => this.changes.announce(), signal);
    onAbort(signal, () => {
      if (this.machines.get(id) === sessions) this.machines.delete(id);
      this.changes.announce();
    });
    this.changes.announce();
  }

  sessionsOf(machine: string): Sessions | undefined {
    return this.machines.get(machine);
  }

  session({ machine, session }: SessionRef): Session | undefined {
    return this.machines
      .get(machine)
      ?.all()
      .find(({ name }) => name === session);
  }

  panes(): Target[] {
    const sessions = [...this.machines.values()].flatMap((sessions) => sessions.all());
    return sessions.flatMap((session) => panesOf(session).map((pane) => ({ session, pane })));
  }

  find(ref: PaneRef): Target | undefined {
    const session = this.session(ref);
    const pane = session?.knownPane(ref.pane);
    return session && pane && { session, pane };
  }

  /** Whether the pane is known to have closed. A pane whose session is out of reach may yet come back. */
  hasClosed(ref: PaneRef): boolean {
    return this.session(ref) !== undefined && !this.find(ref);
  }
}
