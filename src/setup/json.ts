import { type JSONPath, stripComments } from "jsonc-parser";
import type { FileChange, Theirs } from "./change.ts";
import { drop, insert, set, valueAt } from "./jsonc.ts";
import { namesShim } from "./portable.ts";

/** Something that ovvi keeps in a JSON file. */
export interface JsonEntry {
  add(text: string, theirs: Theirs): string;
  remove(text: string, theirs: Theirs): string;
  lookalikes?(text: string): Theirs;
}

export function jsonChange(path: string, about: string, entries: JsonEntry[]): FileChange {
  return {
    path,
    about,
    apply: (text, theirs = {}) => entries.reduce((edited, entry) => entry.add(edited, theirs), withValue(text)),
    remove: (text, theirs) =>
      hasValue(text) ? entries.reduce((edited, entry) => entry.remove(edited, theirs), text) : text,
    lookalikes: (text) =>
      hasValue(text) ? Object.assign({}, ...entries.map((entry) => entry.lookalikes?.(text))) : {},
  };
}

/** A file may be empty, or hold only comments. */
function hasValue(text: string | undefined): text is string {
  return stripComments(text ?? "").trim() !== "";
}

function withValue(text = ""): string {
  const comments = text.trim();
  return hasValue(text) ? text : `${comments && `${comments}\n`}{}\n`;
}

/** Sets some fields of an object, and leaves its others. A field whose value is undefined is removed. */
export function withFields(text: string, path: JSONPath, fields: Record<string, unknown>): string {
  return Object.entries(fields).reduce((edited, [key, value]) => {
    const at = [...path, key];
    if (Bun.deepEquals(valueAt(edited, at), value)) return edited;
    return value === undefined ? drop(edited, at) : set(edited, at, value);
  }, text);
}

/**
 * The entry for ovvi's MCP server. Fields that the user adds to it stay until it is removed. If the user already had a
 * server of that name, removal restores the fields that setup changed.
 */
export function serverEntry(path: string[], fields: Record<string, unknown>): JsonEntry {
  const name = path.join(".");
  const isOurs = (text: string): boolean =>
    namesShim(String(["command", "args"].map((key) => valueAt(text, [...path, key]))));
  const pick = (valueFor: (key: string) => unknown): Record<string, unknown> =>
    Object.fromEntries(Object.keys(fields).map((key) => [key, valueFor(key)]));
  return {
    add: (text) => withFields(text, path, fields),
    remove(text, theirs) {
      if (!isOurs(text)) return text;
      const earlier = theirs[name];
      return earlier
        ? withFields(
            text,
            path,
            pick((key) => Object(earlier)[key]),
          )
        : drop(text, path);
    },
    lookalikes: (text) =>
      valueAt(text, path) === undefined || isOurs(text) ? {} : { [name]: pick((key) => valueAt(text, [...path, key])) },
  };
}

/** Wraps an entry so that removal leaves it if the user had it before setup, as with a rule that allows a tool. */
function unlessTheirs(name: string, entry: JsonEntry): JsonEntry {
  return {
    add: entry.add,
    remove: (text, theirs) => (name in theirs ? text : entry.remove(text, theirs)),
    lookalikes: (text) => (entry.remove(text, {}) === text ? {} : { [name]: true }),
  };
}

/** A rule in one of the user's lists. Removal leaves the rule if the user had it before setup. */
export function ruleEntry(path: string[], rule: string): JsonEntry {
  return unlessTheirs(`${JSON.stringify(rule)} of ${path.join(".")}`, listEntry(path, rule));
}

/** An item in one of the user's lists. */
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

/** Takes out of a list the items that an earlier setup wrote, and that work in one home alone. */
export function formerItems(path: string[], isFormer: (item: unknown) => boolean): JsonEntry {
  const nameOf = (item: unknown): string => `${JSON.stringify(item)} of ${path.join(".")}`;
  function itemsIn(text: string): unknown[] {
    const list = valueAt(text, path);
    return Array.isArray(list) ? list : [];
  }
  function without(text: string, theirs: Theirs): string {
    const at = itemsIn(text).findIndex((item) => isFormer(item) && !(nameOf(item) in theirs));
    return at < 0 ? text : without(drop(text, [...path, at]), theirs);
  }
  return {
    add: without,
    remove: without,
    lookalikes: (text) =>
      Object.fromEntries(itemsIn(text).flatMap((item) => (isFormer(item) ? [[nameOf(item), true]] : []))),
  };
}

/** A key in one of the user's objects. It is not added if the user has set it, or has a string for the object. */
export function keyEntry(path: string[], value: string): JsonEntry {
  const isSet = (text: string): boolean =>
    valueAt(text, path) !== undefined || typeof valueAt(text, path.slice(0, -1)) === "string";
  return unlessTheirs(path.join("."), {
    add: (text) => (isSet(text) ? text : insert(text, path, value)),
    remove: (text) => (valueAt(text, path) === value ? drop(text, path) : text),
  });
}
