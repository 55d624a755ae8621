import * as v from "valibot";
import { CHANNELS } from "../protocol/message-state.ts";

/** Only the name is reported, because a program's arguments and variables can hold a secret. */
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
  /** The listener has no desktop, and is set up to be reached from other devices. */
  headless: v.optional(v.boolean(), false),
  /** How each running agent takes messages. */
  channels: v.optional(
    v.array(v.object({ agent: v.string(), kind: v.picklist(CHANNELS), advice: v.optional(v.string()) })),
    [],
  ),
});
export type Checkup = v.InferOutput<typeof Checkup>;

/** The part of a checkup that is the same for every asker. */
export type Health = Omit<Checkup, "version" | "machine" | "remote" | "rtt_ms" | "channels">;
