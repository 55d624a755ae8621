import { sameSession, sessionRef } from "../session/ref.ts";
import { defineCommand } from "./command.ts";

export const shown = defineCommand({
  name: "shown",
  summary: "List the panes of this session that the person sees",
  details:
    "`windows` counts the visible windows that show something of the session. In tmux, the cards on the desk count too.",
  readOnly: true,
  args: {},
  run({ asker, view }): { shown: string[]; floating: string[]; windows: number } {
    const sessions = [asker.terminalPane ?? [], asker].flat().map(({ session }) => sessionRef(session));
    return {
      shown: sessions.flatMap((session) => view.windows.shown(session)),
      floating: view.floats
        .all()
        .flatMap(({ at }) => (sessions.some((session) => sameSession(at, session)) ? at.pane : [])),
      windows: new Set(sessions.flatMap((session) => view.windows.on(session))).size,
    };
  },
});
