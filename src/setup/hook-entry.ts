import * as v from "valibot";
import { type JsonEntry, listEntry } from "./json.ts";

const HookGroup = v.object({ hooks: v.array(v.object({ command: v.optional(v.unknown()) })) });

/** A hook in the form that Claude Code and Codex share. The user may have put others in its group. */
export function hookEntry(event: string, command: string): JsonEntry {
  return listEntry(["hooks", event], { hooks: [{ type: "command", command }] }, (group) => {
    const hooks = v.is(HookGroup, group) ? group.hooks : [];
    const index = hooks.findIndex((hook) => hook.command === command);
    if (index < 0) return undefined;
    return hooks.length > 1 ? ["hooks", index] : [];
  });
}
