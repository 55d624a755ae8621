import { pause } from "../async/abort.ts";
import { VERSION } from "../protocol/release.ts";
import { defineCommand } from "./command.ts";
import type { Checkup } from "./health.ts";

const SURVEY_MS = 500;

export const checkup = defineCommand({
  name: "checkup",
  summary: "Describe the listener's own surroundings, for `ovvi doctor`",
  details: "It runs no desktop program, and tells a remote machine nothing of the others.",
  unlisted: true,
  readOnly: true,
  args: {},
  async run({ asker: { machine, confined }, health, messages, sessions }): Promise<Checkup> {
    await Promise.race([sessions.survey().catch(() => {}), pause(SURVEY_MS)]);
    const agents = messages.agents().filter((agent) => !confined && (!machine.remote || agent.machine === machine.id));
    const seen = health();
    // The fault quotes a key of the config file, which remote and sandboxed askers cannot read.
    const withheld = seen.config_fault !== null && (machine.remote || confined);
    return {
      ...seen,
      config_fault: withheld ? "the listener's config.toml has an error, which its log names" : seen.config_fault,
      channels: agents.map(({ source, channel }) => ({ agent: source, ...channel })),
      version: VERSION,
      machine: machine.name,
      remote: machine.remote,
      rtt_ms: Math.round(machine.roundTripMs * 10) / 10,
    };
  },
});
