import { loadAgent } from "../agents/table.ts";
import { OvviError } from "../protocol/errors.ts";
import { refOf, samePane } from "../session/ref.ts";
import { controlsOf } from "../session/session.ts";
import { paneArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

export const chat = defineCommand({
  name: "chat",
  summary: "Give a running agent the chat view",
  details:
    "The agent goes on as it is. It must be idle, in another pane than the asker's, and its conversation must be known.",
  args: { pane: paneArgument("The agent's pane") },
  async run({ args: { pane: target }, asker, agents }): Promise<{ agent: string; pane: string }> {
    const [{ id }, name, { chats }] = [target.pane, agents.programIn(target), agents];
    const refuse = (fault: string): OvviError => new OvviError("bad_argument", `pane ${id} ${fault}`);
    controlsOf(target.session);
    if (samePane(refOf(target), refOf(asker.terminalPane ?? asker)))
      throw new OvviError("self", "an agent cannot give its own pane the chat view");
    if (chats.of(target)) throw refuse("has the chat view already; `ovvi view` switches to it");
    const agent = await loadAgent(name);
    if (!agent) throw refuse(name ? `runs ${name}, which has no chat view` : "runs no agent");
    if (!(await agents.conversation(target)))
      throw refuse(
        `is in a conversation that ${target.session.kind} does not know; run \`ovvi setup ${agent.name} --write\` before starting it`,
      );
    const { state, paused } = await agents.look(target);
    if ((state === "working" && !paused) || state === "needs_you")
      throw new OvviError(
        "busy",
        `${agent.name} in pane ${id} ${state === "working" ? "is working" : "needs the person"}`,
      );
    chats.begin(target, agent.name);
    return { agent: agent.name, pane: id };
  },
});
