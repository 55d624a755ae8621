import type { Appearance } from "../desktop/desktop.ts";
import { AGENT_NAMES } from "../protocol/agents.ts";
import { VERSION } from "../protocol/release.ts";
import { PROTOCOL } from "../protocol/version.ts";
import { defineCommand, listed } from "./command.ts";

/** What this listener offers beyond protocol 1. A name never changes its meaning. */
const CAPABILITIES = ["desk.v1", "detach.v1", "ring.v1", "sandbox.v1", "window.v1"];

interface InfoResult {
  app: string;
  protocol: number;
  machine: string;
  appearance: Appearance;
  commands: string[];
  agents: readonly string[];
  capabilities: string[];
}

export const info = defineCommand({
  name: "info",
  summary: "Describe the listener: its version, commands and theme",
  details: "`machine` is the asker's machine, as the listener names it.",
  readOnly: true,
  args: {},
  async run({ asker, commands, desktop, view }): Promise<InfoResult> {
    return {
      app: VERSION,
      protocol: PROTOCOL,
      machine: asker.machine.name,
      appearance: view.windows.appearance() ?? (await desktop.appearance()),
      commands: listed(commands).map((command) => command.name),
      agents: AGENT_NAMES,
      capabilities: CAPABILITIES,
    };
  },
});
