type Key = string | number;
type Fields = Record<string, unknown>;

/**
 * The difference between two JSON values: a whole new value, the fields of an object that changed, or the items of a
 * list that changed. `order` is given only if the items do not stay in order, with the new ones last.
 */
export type Patch =
  { is?: unknown } | { fields: [string, Patch][] } | { items: [Key, Patch][]; gone: Key[]; order?: Key[] };

/** Returns undefined if the two are the same. A list is compared item by item if each has its own `id` or `key`. */
export function patchBetween(before: unknown, after: unknown): Patch | undefined {
  if (before === after) return undefined;
  if (isFields(before) && isFields(after)) {
    const fields = changed(new Set([...Object.keys(before), ...Object.keys(after)]), (name) => [
      before[name],
      after[name],
    ]);
    return fields.length > 0 ? { fields } : undefined;
  }
  const [old, fresh] = [byKey(before), byKey(after)];
  if (!old || !fresh) return JSON.stringify(before) === JSON.stringify(after) ? undefined : { is: after };
  const items = changed(fresh.keys(), (key) => [old.get(key), fresh.get(key)]);
  const gone = [...old.keys()].filter((key) => !fresh.has(key));
  const usual = [...new Set([...old.keys(), ...fresh.keys()])].filter((key) => fresh.has(key));
  const order = [...fresh.keys()].every((key, at) => key === usual[at]) ? undefined : [...fresh.keys()];
  return items.length > 0 || gone.length > 0 || order ? { items, gone, order } : undefined;
}

/** Returns the value after the patch. Whatever has not changed is the same object as before. */
export function patched<Value>(before: Value | undefined, patch: Patch): Value {
  if ("fields" in patch) {
    const fields = patch.fields.map(([name, inner]) => [name, patched((before as Fields)[name], inner)]);
    return { ...before, ...Object.fromEntries(fields) };
  }
  if (!("items" in patch)) return patch.is as Value;
  const items = byKey(before) ?? new Map<Key, unknown>();
  for (const key of patch.gone) items.delete(key);
  for (const [key, inner] of patch.items) items.set(key, patched(items.get(key), inner));
  return (patch.order ?? [...items.keys()]).map((key) => items.get(key)) as Value;
}

function changed<Name>(names: Iterable<Name>, pair: (name: Name) => [unknown, unknown]): [Name, Patch][] {
  const patches: [Name, Patch][] = [];
  for (const name of names) {
    const patch = patchBetween(...pair(name));
    if (patch) patches.push([name, patch]);
  }
  return patches;
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function byKey(list: unknown): Map<Key, unknown> | undefined {
  if (!Array.isArray(list)) return undefined;
  const items = new Map<Key, unknown>();
  for (const item of list) {
    const key = isFields(item) ? (item.id ?? item.key) : undefined;
    if (typeof key === "string" || typeof key === "number") items.set(key, item);
  }
  return items.size === list.length ? items : undefined;
}
