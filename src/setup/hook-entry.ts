import type { JSONPath } from "jsonc-parser";
import * as v from "valibot";
import { type JsonEntry, withFields } from "./json.ts";
import { drop, insert, valueAt } from "./jsonc.ts";
import { hookCommand, hookOptions } from "./portable.ts";

/** How long a hook may wait for the person's decision. */
export const DECISION_TIMEOUT_S = 86_400;

const HookGroup = v.object({ hooks: v.array(v.object({ command: v.optional(v.unknown()) })) });

interface FoundHook {
  path: JSONPath;
  options: string;
  /** What goes when the hook does, which is its group if that has no other. */
  whole: JSONPath;
}

/**
 * A hook in the form that several agents' settings share. A hook is ours if it runs the agent's hook through the shim
 * of any home. The first keeps its place, its options and any field that `fields` does not name, and the rest go.
 */
export function hookEntry(event: string, agent: string, fields: Record<string, unknown> = {}): JsonEntry {
  function find(text: string): FoundHook[] {
    const groups = valueAt(text, ["hooks", event]);
    return (Array.isArray(groups) ? groups : []).flatMap((each, at) => {
      const [hooks, group] = [v.is(HookGroup, each) ? each.hooks : [], ["hooks", event, at]];
      return hooks.flatMap(({ command }, index) => {
        const [path, options] = [[...group, "hooks", index], hookOptions(command, agent)];
        return options === undefined ? [] : { path, options, whole: hooks.length === 1 ? group : path };
      });
    });
  }
  function keepFirst(text: string, count: number): string {
    const extra = find(text).slice(count).at(-1);
    return extra ? keepFirst(drop(text, extra.whole), count) : text;
  }
  return {
    add(text) {
      const [found] = find(text);
      const own = { command: hookCommand(agent, found?.options), ...fields };
      if (found) return keepFirst(withFields(text, found.path, own), 1);
      return insert(text, ["hooks", event, -1], { hooks: [{ type: "command", ...own }] });
    },
    remove: (text) => keepFirst(text, 0),
  };
}
