import type { JSONPath } from "jsonc-parser";
import * as v from "valibot";
import { type JsonEntry, withFields } from "./json.ts";
import { drop, insert, valueAt } from "./jsonc.ts";

/** How long a hook may wait for the person's decision. */
export const DECISION_TIMEOUT_S = 86_400;

const HookGroup = v.object({ hooks: v.array(v.object({ command: v.optional(v.unknown()) })) });

/**
 * A hook in the form that Claude Code and Codex share. A hook is ours if it runs `command`, with any options. An
 * existing hook keeps its place, the user's other hooks in its group, and any field that `fields` does not name.
 */
export function hookEntry(event: string, command: string, fields: Record<string, unknown> = {}): JsonEntry {
  const isOurs = (hook: { command?: unknown }): boolean => `${hook.command} `.startsWith(`${command} `);
  function find(text: string): { group: JSONPath; hook: JSONPath; isAlone: boolean } | undefined {
    const groups = valueAt(text, ["hooks", event]);
    for (const [at, each] of Array.isArray(groups) ? groups.entries() : []) {
      const hooks = v.is(HookGroup, each) ? each.hooks : [];
      const index = hooks.findIndex(isOurs);
      const group = ["hooks", event, at];
      if (index >= 0) return { group, hook: [...group, "hooks", index], isAlone: hooks.length === 1 };
    }
    return undefined;
  }
  return {
    add(text) {
      const found = find(text);
      if (found) return withFields(text, found.hook, fields);
      return insert(text, ["hooks", event, -1], { hooks: [{ type: "command", command, ...fields }] });
    },
    remove(text) {
      const found = find(text);
      return found ? drop(text, found.isAlone ? found.group : found.hook) : text;
    },
  };
}
