import { faceOf } from "../cards/face.ts";
import { refOf } from "../session/ref.ts";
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
  error?: string;
}

export const card = defineCommand({
  name: "card",
  summary: "Describe a pane: what it shows, and whether the person sees it",
  details: "`kind` is a card's kind, `terminal` or `agent`. For those two, `arg` is the folder.",
  args: { pane: paneArgument("The pane to describe") },
  run({ args: { pane: target }, view }): CardResult {
    const at = refOf(target);
    const { kind, arg, title } = faceOf(target.pane);
    return {
      ...view.windows.trouble(at),
      kind,
      arg,
      title,
      pane: at.pane,
      floating: view.floats.get(at) !== undefined,
      shown: view.windows.showing(at).length > 0,
      agent: target.pane.agent,
    };
  },
});
