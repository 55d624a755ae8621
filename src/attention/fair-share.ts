/** Picks at most `limit` items, in order. Groups take turns, each from its front, so none crowds out another. */
export function fairShare<Item>(items: readonly Item[], limit: number, groupOf: (item: Item) => string): Item[] {
  if (items.length <= limit) return [...items];
  const turns = [...Map.groupBy(items, groupOf).values()].flatMap((group) =>
    group.map((item, turn) => ({ item, turn })),
  );
  const chosen = new Set(
    turns
      .sort((a, b) => a.turn - b.turn)
      .slice(0, limit)
      .map(({ item }) => item),
  );
  return items.filter((item) => chosen.has(item));
}
