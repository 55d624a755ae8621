import { VERSION } from "../protocol/release.ts";
import { defineCommand } from "./command.ts";
import type { Checkup } from "./health.ts";

export const checkup = defineCommand({
  name: "checkup",
  summary: "Describe the listener's own surroundings, for `ovvi doctor`",
  details: "It runs no desktop program, and tells nothing of other machines.",
  unlisted: true,
  readOnly: true,
  args: {},
  run({ asker: { machine, confined }, health }): Checkup {
    const seen = health();
    // The fault quotes a key of the config file, which remote and sandboxed askers cannot read.
    const withheld = seen.config_fault !== null && (machine.remote || confined);
    return {
      ...seen,
      config_fault: withheld ? "the listener's config.toml has an error, which its log names" : seen.config_fault,
      version: VERSION,
      machine: machine.name,
      remote: machine.remote,
      rtt_ms: Math.round(machine.roundTripMs * 10) / 10,
    };
  },
});
