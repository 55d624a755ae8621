import * as v from "valibot";
import { type AgentName, isAgentName } from "../protocol/agents.ts";
import { call, NoParams } from "../rpc/contract.ts";
import { ShortText } from "./bounds.ts";

export const Program = v.custom<AgentName>((word) => typeof word === "string" && isAgentName(word));
export const Digest = v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/));

/** A list that is too long is refused and never cut, because a preview that leaves something out is no preview. */
function upTo<Item>(count: number, item: v.GenericSchema<unknown, Item>): v.GenericSchema<unknown, Item[]> {
  return v.pipe(v.array(item), v.maxLength(count));
}

const SetupStatus = v.object({
  agent: Program,
  /** Whether the person's own terminal would find the program. */
  found: v.boolean(),
  state: v.picklist(["set_up", "not_set_up", "outdated", "unreadable"]),
  /** Why its settings cannot be read, or cannot be written. */
  cause: v.optional(ShortText),
});

const FilePreview = v.object({
  path: ShortText,
  about: ShortText,
  /** The lines that the file gains. A file that is all ovvi's has none. */
  added: upTo(500, ShortText),
});

const SetupPreview = v.object({
  /** Stands for the files as they are and as they would be. */
  digest: Digest,
  /** It is empty when the agent is set up already. */
  files: upTo(16, FilePreview),
  /** The sentence that says what the agent may then do without asking. */
  allows: ShortText,
  /** What the person must still do once the files are written. */
  steps: upTo(8, ShortText),
  /** Why the files cannot be written. */
  obstacle: v.optional(ShortText),
});

const SetupOutcome = v.picklist(["set_up", "changed"]);

/** Does what `ovvi setup` does in the person's own terminal on the machine. */
export const setupContract = {
  list: call(NoParams, upTo(16, SetupStatus)),
  preview: call(v.object({ agent: Program }), SetupPreview),
  /** Makes the previewed changes. If any of their files has changed since, it writes nothing. */
  apply: call(v.object({ agent: Program, digest: Digest }), SetupOutcome),
};

export type SetupStatus = v.InferOutput<typeof SetupStatus>;
export type FilePreview = v.InferOutput<typeof FilePreview>;
export type SetupPreview = v.InferOutput<typeof SetupPreview>;
export type SetupOutcome = v.InferOutput<typeof SetupOutcome>;
