import type { JSONPath } from "jsonc-parser";
import type { FileChange } from "./change.ts";
import { drop, insert, valueAt } from "./jsonc.ts";

/** Something that ovvi keeps in a JSON file. */
export interface JsonEntry {
  add(text: string): string;
  remove(text: string): string;
}

export function jsonChange(path: string, about: string, entries: JsonEntry[]): FileChange {
  return {
    path,
    about,
    apply: (text) => entries.reduce((edited, entry) => entry.add(edited), text?.trim() ? text : "{}\n"),
    remove: (text) => (text?.trim() ? entries.reduce((edited, entry) => entry.remove(edited), text) : text),
  };
}

/** An object that is ovvi's. Fields that the user has added to it stay until it is removed. */
export function objectEntry(path: string[], fields: Record<string, unknown>): JsonEntry {
  return {
    add: (text) =>
      Object.entries(fields).reduce((edited, [key, value]) => {
        const at = [...path, key];
        return Bun.deepEquals(valueAt(edited, at), value) ? edited : insert(drop(edited, at), at, value);
      }, text),
    remove: (text) => drop(text, path),
  };
}

/** An item in a list of the user's. `locate` gives the steps from an item to ovvi's part of it, if it has one. */
export function listEntry(path: string[], item: unknown, locate: (item: unknown) => JSONPath | undefined): JsonEntry {
  function find(text: string): JSONPath | undefined {
    const list = valueAt(text, path);
    for (const [index, each] of Array.isArray(list) ? list.entries() : []) {
      const steps = locate(each);
      if (steps) return [...path, index, ...steps];
    }
    return undefined;
  }
  return {
    add: (text) => (find(text) ? text : insert(text, [...path, -1], item)),
    remove(text) {
      const found = find(text);
      return found ? drop(text, found) : text;
    },
  };
}
