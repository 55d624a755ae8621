import * as v from "valibot";

/** Linux's longest path. No name, path or version that a machine tells of is longer. */
export const ShortText = v.pipe(v.string(), v.maxLength(4096));

/**
 * A list without the items that do not fit into `count` of them and `length` characters of JSON. It is cut and not
 * refused, because an honest relay passes on whatever its machine holds, and that must not cost the link.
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
