import { summarizePane } from "../cards/pane-summary.ts";
import { refOf } from "../session/ref.ts";
import type { ChatView } from "../store/chats.ts";
import { paneArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

interface CardResult {
  arg: string;
  dirty: boolean;
  floating: boolean;
  kind: string;
  pane: string;
  shown: boolean;
  title: string;
  agent?: string;
  chat?: boolean;
  view?: ChatView;
  error?: string;
}

export const card = defineCommand({
  name: "card",
  summary: "Describe a pane: what it shows, and whether the person sees it",
  details: "`kind` is a card's kind, `terminal` or `agent`. For those two, `arg` is the folder.",
  readOnly: true,
  args: { pane: paneArgument("The pane to describe") },
  run({ args: { pane: target }, view, agents }): CardResult {
    const at = refOf(target);
    const { kind, arg, title } = summarizePane(target.pane);
    const chat = agents.chats.of(target);
    const agent = chat?.agent ?? agents.programIn(target);
    return {
      ...view.windows.problem(at),
      kind: chat || (agent && kind === "terminal") ? "agent" : kind,
      arg,
      title,
      pane: at.pane,
      floating: view.floats.get(at) !== undefined,
      shown: view.windows.showing(at).length > 0,
      ...(agent && { agent, chat: chat !== undefined, view: chat?.view ?? "tui" }),
    };
  },
});
