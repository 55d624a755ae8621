import type { CapturedScreen } from "./screen.ts";

const CSI = "\x1b[";
/** These escapes turn wrapping off, and set up the line-drawing characters that a capture can shift to. */
const SET_UP = `${CSI}?7l\x1b)0`;

/** Returns the escapes that turn `before` into `screen`, or "" when the two look and behave alike. */
export function paint(screen: CapturedScreen, before?: CapturedScreen): string {
  const drawn = isFull(screen, before) ? undefined : before;
  let rows = "";
  for (let y = 0; y < screen.height; y++) {
    if (drawn && screen.rows[y] === drawn.rows[y]) continue;
    rows += `${CSI}${y + 1};1H${CSI}0m${CSI}2K${screen.rows[y] ?? ""}`;
  }
  const modes = before && modeEscapes(before) === modeEscapes(screen) ? "" : modeEscapes(screen);
  if (
    drawn &&
    !rows &&
    !modes &&
    drawn.alternate === screen.alternate &&
    cursorEscapes(drawn) === cursorEscapes(screen)
  )
    return "";
  return `${drawn ? "" : SET_UP}${rows}${modes}${cursorEscapes(screen)}`;
}

/** Whether every row must be painted. */
export function isFull(screen: CapturedScreen, before?: CapturedScreen): boolean {
  return before?.width !== screen.width || before.height !== screen.height;
}

function mode(number: number, on: boolean): string {
  return `${CSI}?${number}${on ? "h" : "l"}`;
}

function modeEscapes({ applicationArrows, applicationKeypad, mouse, sgrMouse }: CapturedScreen): string {
  const keys = mode(1, applicationArrows) + mode(66, applicationKeypad);
  return keys + mode(mouse ?? 1000, mouse !== undefined) + mode(1006, sgrMouse);
}

function cursorEscapes({ cursor }: CapturedScreen): string {
  return (cursor ? `${CSI}${cursor.y + 1};${cursor.x + 1}H` : "") + mode(25, cursor !== undefined);
}
