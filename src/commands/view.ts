import { OvviError } from "../protocol/errors.ts";
import { controlsOf } from "../session/session.ts";
import type { ChatView } from "../store/chats.ts";
import { paneArgument, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const view = defineCommand({
  name: "view",
  summary: "Show an agent as chat or as its own terminal, in every window",
  details: "For an agent that has the chat view, from `ovvi agent` or `ovvi chat`.",
  args: { pane: paneArgument("The agent's pane"), view: { ...textArgument("Which to show"), placeholder: "chat|tui" } },
  run({ args: { pane: target, view }, agents: { chats } }): { pane: string; view: ChatView } {
    if (view !== "chat" && view !== "tui") throw new OvviError("usage", "usage: ovvi view <pane> chat|tui");
    controlsOf(target.session);
    const { id } = target.pane;
    if (!chats.of(target))
      throw new OvviError("bad_argument", `pane ${id} has no chat view; \`ovvi chat ${id}\` gives an agent one`);
    chats.setView(target, view);
    return { pane: id, view };
  },
});
