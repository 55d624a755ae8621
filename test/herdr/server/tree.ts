export type Direction = "right" | "down";
export type Split<Leaf> = { type: "split"; direction: Direction; ratio: number; first: Tree<Leaf>; second: Tree<Leaf> };
export type Tree<Leaf> = (Leaf & { type: "pane" }) | Split<Leaf>;
export type Rect = { x: number; y: number; width: number; height: number };

/** herdr keeps ratios as 32-bit floats. */
export function clampRatio(ratio: number | null | undefined): number {
  return Math.fround(Math.min(0.9, Math.max(0.1, ratio ?? 0.5)));
}

/** The shortest decimal that is the same 32-bit float: how replies, but not events, show a ratio. */
export function shortRatio(ratio: number): number {
  for (let digits = 1; digits < 10; digits++) {
    const short = Number(ratio.toPrecision(digits));
    if (Math.fround(short) === ratio) return short;
  }
  return ratio;
}

export function leaves<Leaf>(tree: Tree<Leaf>, found: Leaf[] = []): Leaf[] {
  if (tree.type === "split") return leaves(tree.second, leaves(tree.first, found));
  found.push(tree);
  return found;
}

export function mapTree<From, To>(
  tree: Tree<From>,
  leaf: (leaf: From) => Tree<To>,
  ratio = (ratio: number) => ratio,
): Tree<To> {
  if (tree.type === "pane") return leaf(tree);
  const [first, second] = [mapTree(tree.first, leaf, ratio), mapTree(tree.second, leaf, ratio)];
  return { type: "split", direction: tree.direction, ratio: ratio(tree.ratio), first, second };
}

export function without<Leaf>(tree: Tree<Leaf>, leaf: Leaf): Tree<Leaf> | undefined {
  if (tree.type === "pane") return tree === leaf ? undefined : tree;
  const [first, second] = [without(tree.first, leaf), without(tree.second, leaf)];
  return first && second ? { ...tree, first, second } : (first ?? second);
}

export function splitAt<Leaf>(tree: Tree<Leaf>, [step, ...rest]: boolean[]): Split<Leaf> | undefined {
  if (tree.type === "pane") return undefined;
  return step === undefined ? tree : splitAt(step ? tree.second : tree.first, rest);
}

/** Every node with its place on the screen, parents first. `path` has a 0 or 1 for each step down. */
export function arrange<Leaf>(root: Tree<Leaf>, area: Rect) {
  const panes: { pane: Leaf; rect: Rect }[] = [];
  const splits: { split: Split<Leaf>; path: string; rect: Rect }[] = [];
  const visit = (node: Tree<Leaf>, rect: Rect, path: string) => {
    if (node.type === "pane") return void panes.push({ pane: node, rect });
    splits.push({ split: node, path, rect });
    const [start, length] = node.direction === "right" ? (["x", "width"] as const) : (["y", "height"] as const);
    const share = Math.round(Math.fround(rect[length] * node.ratio));
    visit(node.first, { ...rect, [length]: share }, `${path}0`);
    visit(node.second, { ...rect, [start]: rect[start] + share, [length]: rect[length] - share }, `${path}1`);
  };
  visit(root, area, "");
  return { panes, splits };
}
