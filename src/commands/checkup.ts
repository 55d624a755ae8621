import * as v from "valibot";
import { VERSION } from "../protocol/release.ts";
import { defineCommand } from "./command.ts";

/** The name alone: a program's arguments and variables can hold a secret. */
const Program = v.nullable(v.object({ name: v.string(), installed: v.boolean() }));
export type Program = v.InferOutput<typeof Program>;

export const Checkup = v.object({
  version: v.string(),
  machine: v.string(),
  remote: v.boolean(),
  rtt_ms: v.number(),
  config_fault: v.nullable(v.string()),
  clipboard: Program,
  notifier: Program,
  notifications: v.boolean(),
  push: v.boolean(),
});
export type Checkup = v.InferOutput<typeof Checkup>;

/** The part that is the same for every asker. */
export type Health = Omit<Checkup, "version" | "machine" | "remote" | "rtt_ms">;

export const checkup = defineCommand({
  name: "checkup",
  summary: "Describe the listener's own surroundings, for `ovvi doctor`",
  details: "It runs no desktop program, and tells nothing of other machines.",
  unlisted: true,
  readOnly: true,
  args: {},
  run({ asker: { machine, confined }, health }): Checkup {
    const seen = health();
    // The fault quotes a key of the file, which these askers cannot read.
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
