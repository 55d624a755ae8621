import * as v from "valibot";

/** A string no longer than Linux's longest path, which bounds every name, path and version that a machine reports. */
export const ShortText = v.pipe(v.string(), v.maxLength(4096));

/**
 * A list schema that drops the items beyond `count` items or `length` characters of JSON. It cuts the list instead of
 * refusing it, because an honest relay passes on whatever its machine holds, and that must not break the link.
 */
export function cutList<Item>(
  item: v.GenericSchema<unknown, Item>,
  { count, length }: { count: number; length: number },
): v.GenericSchema<Item[]> {
  function cut(items: Item[]): Item[] {
    let room = length;
    return items.slice(0, count).filter((one) => {
      const size = JSON.stringify(one).length;
      if (size > room) return false;
      room -= size;
      return true;
    });
  }
  return v.pipe(v.array(item), v.transform(cut)) as v.GenericSchema<Item[]>;
}
