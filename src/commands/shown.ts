import { sameSession, sessionRef } from "../session/ref.ts";
import { defineCommand } from "./command.ts";

export const shown = defineCommand({
  name: "shown",
  summary: "List the panes of this session that the person sees",
  details: "`windows` counts the visible windows that show something of the session.",
  readOnly: true,
  args: {},
  run({ asker, view }): { shown: string[]; floating: string[]; windows: number } {
    const session = sessionRef(asker.session);
    return {
      shown: view.windows.shown(session),
      floating: view.floats.all().flatMap(({ at }) => (sameSession(at, session) ? at.pane : [])),
      windows: view.windows.on(session).length,
    };
  },
});
