const [HASH, PEELED, SYMBOLIC] = [1, 2, 3];

/**
 * Returns the ref that `HEAD` names in the start of one of git's reftables, an empty text if it is detached, or
 * undefined if the table does not have it. The refs are sorted, so `HEAD` comes before all that are under `refs/`.
 */
export function headIn(table: Buffer): string | undefined {
  const block = table[4] === 1 ? 24 : 28;
  if (table.length < block + 4 || table.toString("latin1", 0, 4) !== "REFT" || table[block] !== 0x72) return undefined;
  const hashBytes = table.toString("latin1", 24, block) === "s256" ? 32 : 20;
  const length = table.readUIntBE(block + 1, 3);
  // A block ends with a list of offsets, each of three bytes, and their count.
  const end = length < 2 || length > table.length ? table.length : length - 2 - 3 * table.readUInt16BE(length - 2);
  let at = block + 4;

  function number(): number {
    let value = (table[at] ?? 0) & 0x7f;
    while ((table[at++] ?? 0) & 0x80) value = (value + 1) * 128 + ((table[at] ?? 0) & 0x7f);
    return value;
  }
  function text(bytes: number): string {
    at += bytes;
    return table.toString("utf8", Math.min(at - bytes, end), Math.min(at, end));
  }

  for (let name = ""; at < end && name < "HEAD"; ) {
    const [shared, suffix] = [number(), number()];
    const type = suffix % 8;
    name = name.slice(0, shared) + text(Math.floor(suffix / 8));
    // The update's index comes next, and is of no use here.
    number();
    const target = type === SYMBOLIC ? text(number()) : "";
    if (name === "HEAD") return target;
    if (type === HASH || type === PEELED) at += hashBytes * type;
  }
  return undefined;
}
