/** What a key does: it scrolls, or it closes the card. */
export type KeyAction = { lines: number } | { pages: number } | "close";

const WHEEL_LINES = 3;
const [CSI, SS3] = ["\x1b[", "\x1bO"];

const KEYS: [keys: string[], action: KeyAction][] = [
  [["q", "\x03"], "close"],
  [["j", "\r", `${CSI}B`, `${SS3}B`], { lines: 1 }],
  [["k", `${CSI}A`, `${SS3}A`], { lines: -1 }],
  [[" ", `${CSI}6~`], { pages: 1 }],
  [["b", `${CSI}5~`], { pages: -1 }],
  [["G", `${CSI}F`, `${SS3}F`, `${CSI}4~`], { lines: Number.POSITIVE_INFINITY }],
  [["g", `${CSI}H`, `${SS3}H`, `${CSI}1~`], { lines: Number.NEGATIVE_INFINITY }],
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: keys arrive as escape sequences
const KEY = /\x1b\[200~.*?(?:\x1b\[201~|$)|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|./gs;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const UNFINISHED = /\x1b(?:\[[0-?]{0,32}|O)?$/;
const [PASTE_START, PASTE_END] = [`${CSI}200~`, `${CSI}201~`];

/** Reads terminal input, where a sequence can straddle two reads. It ignores pastes, so a pasted `q` closes nothing. */
export class Keys {
  private held = "";

  read(input: string): KeyAction[] {
    const text = this.held + input;
    const unfinished = UNFINISHED.exec(text)?.[0] ?? "";
    const keys: string[] = text.slice(0, text.length - unfinished.length).match(KEY) ?? [];
    const last = keys.at(-1) ?? "";
    this.held = (last.startsWith(PASTE_START) && !last.endsWith(PASTE_END) ? PASTE_START : "") + unfinished;
    return keys.flatMap((key) => actionOf(key) ?? []);
  }
}

function actionOf(key: string): KeyAction | undefined {
  if (key.startsWith(`${CSI}<64;`)) return { lines: -WHEEL_LINES };
  if (key.startsWith(`${CSI}<65;`)) return { lines: WHEEL_LINES };
  return KEYS.find(([keys]) => keys.includes(key))?.[1];
}
