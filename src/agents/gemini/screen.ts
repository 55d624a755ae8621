/**
 * The input box, and every earlier prompt, is a line that begins with a sign, and the indented lines under it. Its edges
 * are half blocks, rules or blank lines, depending on the terminal's colours.
 */
const BOX = /^ ?[>*!](?: .*)?(?:\n(?: {3}.*| *)$)*$/gm;
const HINT = /^(Type your message or @path\/to\/file|Press 'Esc' for NORMAL mode\.)$/;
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

/** Whatever is typed in shell mode runs as a command, so that box does not count. */
export function typed(screen: string): string | undefined {
  const { box } = split(screen);
  if (box === undefined || box.startsWith("!")) return undefined;
  return box.slice(1).trim().replace(HINT, "");
}
