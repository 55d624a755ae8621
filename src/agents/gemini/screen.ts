/**
 * The input box, and every earlier prompt, is a line that begins with a sign, and the indented lines under it. Its edges
 * are half blocks, rules or blank lines, depending on the terminal's colours.
 */
const BOX = /^ ?[>*!](?: .*)?(?:\n(?: {3}.*| *)$)*$/gm;
/** The hints of an empty box, without their spaces, because a narrow pane wraps them. The last two are for vim's modes. */
const [HINT, INSERT_HINT, NORMAL_HINT] = [
  "Typeyourmessageor@path/to/file",
  "Press'Esc'forNORMALmode.",
  "Press'i'forINSERTmode.",
];
/** A dialog or a picker takes the box's place, and has a frame or columns. */
const FRAME = /^ ?[╭│]| │ /m;

/** Splits the screen at its input box. `box` is absent if none shows. */
function split(screen: string): { above: string; box?: string; below: string } {
  const last = [...screen.matchAll(BOX)].at(-1);
  if (!last) return { above: "", below: screen };
  const [above, below] = [screen.slice(0, last.index), screen.slice(last.index + last[0].length)];
  return { above, box: FRAME.test(below) ? undefined : last[0].trim(), below };
}

export function asks(screen: string): boolean {
  return FRAME.test(split(screen).below);
}

/** During a turn, a line just above the box's rule has a spinner, and says how to cancel if there is room. */
export function works(screen: string): boolean {
  const { above, box } = split(screen);
  const lines = above.split("\n").filter((line) => line.trim() !== "");
  return (
    box !== undefined && lines.slice(-5).some((line) => /^ ?[\u2800-\u28ff] |^ ?[^\s✦].*\(esc to cancel, \d/.test(line))
  );
}

/** Keys would be commands in shell mode and in vim's normal mode, so those boxes do not count. */
export function typed(screen: string): string | undefined {
  const { box } = split(screen);
  if (box === undefined || box.startsWith("!") || letters(box) === NORMAL_HINT) return undefined;
  return [HINT, INSERT_HINT].includes(letters(box)) ? "" : box.slice(1).trim();
}

/** In vim's insert mode, the first Escape only leaves that mode, and a second within half a second only clears the box. */
export function stopKeys(screen: string): (string | number)[] {
  return letters(split(screen).box ?? "") === INSERT_HINT ? ["esc", 600, "esc", "i"] : ["esc"];
}

function letters(box: string): string {
  return box.slice(1).replace(/\s/g, "");
}
