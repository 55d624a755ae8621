import { installFakeAgent } from "../support/agent.ts";
import type { HerdrHere, Home } from "../support/home.ts";
import { until } from "../support/wait.ts";

/** Starts the stand-in for Claude Code in a new pane, as a person would, and waits until it is idle. */
export async function startAgentByHand(home: Home, herdr: HerdrHere) {
  installFakeAgent(home);
  const { pane_id } = (await herdr.call("pane.split", { target_pane_id: "w1:p1", direction: "right" })).pane;
  await herdr.call("pane.send_input", { pane_id, text: home.at(".local/bin/claude"), keys: ["enter"] });
  await untilAgent(herdr, pane_id, (status) => status === "idle");
  return pane_id as string;
}

export function untilAgent(herdr: HerdrHere, pane_id: string, holds: (status: string) => boolean) {
  return until(async () => holds((await herdr.call("pane.get", { pane_id })).pane.agent_status), `the agent: ${holds}`);
}

/** What a stored chat knows its agent by. */
export async function identityOf(herdr: HerdrHere, pane_id: string) {
  const { pane } = await herdr.call("pane.get", { pane_id });
  const { process_info } = await herdr.call("pane.process_info", { pane_id });
  return { TERMINAL: pane.terminal_id, PROCESS: String(process_info.foreground_process_group_id) };
}
