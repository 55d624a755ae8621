/** Returns the name that `word` is most likely a typo for, if any name is near enough. */
export function nearest(word: string, names: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const allowed = typed.length > 5 ? 2 : 1;
  const [best] = names
    .filter((name) => Math.abs(name.length - typed.length) <= allowed)
    .map((name) => ({ name, slips: slipsBetween(typed, name) }))
    .sort((a, b) => a.slips - b.slips);
  return best && best.slips <= allowed ? best.name : undefined;
}

/** A slip is a letter too many, too few or wrong, or two letters that have changed places. */
function slipsBetween(one: string, other: string): number {
  const rows: number[][] = [];
  const cell = (i: number, j: number): number => rows[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 0; i <= one.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= other.length; j++) {
      const wrong = Number(one[i - 1] !== other[j - 1]);
      const swapped = one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
      const ways = [cell(i - 1, j) + 1, cell(i, j - 1) + 1, cell(i - 1, j - 1) + wrong];
      row.push(Math.min(...ways, ...(swapped ? [cell(i - 2, j - 2) + 1] : [])));
    }
  }
  return cell(one.length, other.length);
}
