/** Gemini draws its input box, and every earlier prompt, between half blocks, or between rules if it has no colours. */
const BOX = /^(?:▄{10,}|─{10,}) *\n( ?[>*!] [^▄▀]*?)\n(?:▀{10,}|─{10,}) *$/gm;
const HINT = /^(Type your message or @path\/to\/file|Press 'Esc' for NORMAL mode\.)$/;
/** A dialog or a picker takes the box's place, and has a frame or columns. */
const FRAME = /^[╭│]| │ /m;

/** Splits the screen at its input box. `box` is absent if none shows. */
function split(screen: string): { above: string; box?: string; below: string } {
  const last = [...screen.matchAll(BOX)].at(-1);
  if (!last) return { above: "", below: screen };
  const [above, below] = [screen.slice(0, last.index), screen.slice(last.index + last[0].length)];
  return { above, box: FRAME.test(below) ? undefined : last[1]?.trim(), below };
}

export function asks(screen: string): boolean {
  return FRAME.test(split(screen).below);
}

/** During a turn, a line just above the box's rule counts the time, and says how to cancel. */
export function works(screen: string): boolean {
  const { above, box } = split(screen);
  const lines = above.split("\n").filter((line) => line.trim() !== "");
  return box !== undefined && lines.slice(-4).some((line) => /^ ?[^\s✦].*\(esc to cancel, \d/.test(line));
}

/** Whatever is typed in shell mode runs as a command, so that box does not count. */
export function typed(screen: string): string | undefined {
  const { box } = split(screen);
  return box === undefined || box.startsWith("!") ? undefined : box.slice(1).trim().replace(HINT, "");
}
