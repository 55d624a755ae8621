import * as v from "valibot";
import type { Failure, Theme } from "../../../plugins/api.ts";
import type { CardLocation } from "../../../server/api/plugin-status.ts";

const Path = v.pipe(v.string(), v.maxLength(4096));

/** The requests that a frame can make. No request can name a machine, a pane or a plugin to act as. */
export const PluginRequest = v.variant("ask", [
  v.object({ ask: v.picklist(["read", "readBytes", "list"]), path: Path }),
  v.object({
    ask: v.literal("write"),
    path: Path,
    data: v.union([v.string(), v.instance<new () => Uint8Array>(Uint8Array)]),
    over: v.nullish(v.string()),
  }),
  v.object({
    ask: v.literal("run"),
    argv: v.pipe(v.array(v.string()), v.minLength(1)),
    cwd: v.optional(Path),
    stdin: v.optional(v.string()),
    timeout: v.optional(v.pipe(v.number(), v.minValue(1))),
  }),
  v.object({
    ask: v.literal("open"),
    arg: Path,
    plugin: v.optional(v.string()),
    how: v.optional(v.picklist(["replace", "right", "down", "tab", "float"])),
  }),
  v.object({ ask: v.literal("go"), arg: Path }),
  v.object({ ask: v.literal("state") }),
  v.object({ ask: v.literal("keep"), json: v.string() }),
  v.object({ ask: v.literal("copy"), text: v.string() }),
]);
export type PluginRequest = v.InferOutput<typeof PluginRequest>;

/** The messages that a frame can send. A call's request is checked separately, so that a bad request gets an answer. */
export const FromFrame = v.variant("say", [
  v.object({ say: v.literal("call"), id: v.number(), request: v.unknown() }),
  v.object({ say: v.literal("watch"), id: v.number(), path: Path }),
  v.object({ say: v.literal("unwatch"), id: v.number() }),
  v.object({ say: v.literal("dirty"), dirty: v.boolean() }),
  v.object({ say: v.literal("toast"), text: v.string() }),
  v.object({ say: v.literal("error"), message: v.string(), stack: v.optional(v.string()) }),
  v.object({
    say: v.literal("key"),
    press: v.object({
      key: v.string(),
      code: v.string(),
      ctrlKey: v.boolean(),
      metaKey: v.boolean(),
      shiftKey: v.boolean(),
    }),
  }),
  v.object({ say: v.picklist(["ready", "afresh"]) }),
]);
export type FromFrame = v.InferOutput<typeof FromFrame>;

/** What a frame knows of its card without asking. */
export interface FrameState extends CardLocation {
  visible: boolean;
  theme: Theme;
  /** The values of the theme's CSS variables. */
  colours: Record<string, string>;
}

export type ToFrame =
  | { situation: FrameState }
  | { changed: number }
  | { id: number; value?: unknown; failure?: Pick<Failure, "code" | "message"> };
