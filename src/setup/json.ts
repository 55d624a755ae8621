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

/** An object that is ovvi's. Fields that the user has added to it stay until it is removed; an undefined field goes. */
export function objectEntry(path: JSONPath, fields: Record<string, unknown>): JsonEntry {
  return {
    add: (text) =>
      Object.entries(fields).reduce((edited, [key, value]) => {
        const at = [...path, key];
        if (Bun.deepEquals(valueAt(edited, at), value)) return edited;
        return value === undefined ? drop(edited, at) : insert(drop(edited, at), at, value);
      }, text),
    remove: (text) => drop(text, path),
  };
}

/** An item in a list of the user's. */
export function listEntry(path: string[], item: string): JsonEntry {
  function indexIn(text: string): number {
    const list = valueAt(text, path);
    return Array.isArray(list) ? list.indexOf(item) : -1;
  }
  return {
    add: (text) => (indexIn(text) < 0 ? insert(text, [...path, -1], item) : text),
    remove: (text) => (indexIn(text) < 0 ? text : drop(text, [...path, indexIn(text)])),
  };
}

/** A key in an object of the user's, unless they have set it, or have put one value in that object's place. */
export function keyEntry(path: string[], value: string): JsonEntry {
  const isSet = (text: string): boolean =>
    valueAt(text, path) !== undefined || typeof valueAt(text, path.slice(0, -1)) === "string";
  return {
    add: (text) => (isSet(text) ? text : insert(text, path, value)),
    remove: (text) => (valueAt(text, path) === value ? drop(text, path) : text),
  };
}
