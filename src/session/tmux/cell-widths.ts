import { type Cell, markCells } from "../../text/cells.ts";
import type { Run } from "./script.ts";

const NOT_ASCII = /[\xa0-\u{10ffff}]/gu;
/** tmux expands a format of at most 8 KB. */
const ASKED_AT_ONCE = 200;
const [JOINER, EMOJI_FORM] = ["\u200d", "\ufe0f"];
const FLAG_HALF = /^\p{Regional_Indicator}/u;
const SKIN_TONE = /^\p{Emoji_Modifier}/u;
const HANGUL_TAIL = /[\u1160-\u11ff\ud7b0-\ud7fb]/;
/** From 3.6, tmux joins a skin tone to these emoji and to no others. */
const TAKES_SKIN_TONE = /^[👋-👐👦-👩👮👰-👸👼💁-💃💅-💇💪🕵🕺🖐🖕🖖🙅-🙇🙋-🙏🚴-🚶🤦🤷-🤹🤽🤾🦵🦶🦸🦹🧍-🧏🧑-🧟]/u;

/**
 * Divides captured rows into cells as one tmux server does, since a capture does not show where they begin. The server is
 * asked for each character's width, which depends on its system and its options. Its version says which ones it joins.
 */
export class CellWidths {
  private readonly widths = new Map<string, number>();
  /** The version as a number, such as 303 for 3.3a. */
  private version = Number.POSITIVE_INFINITY;
  private widensEmojiForm = true;

  /** Returns the rows with their cells marked. Only a character that is new to it costs a round trip. */
  async mark(run: Run, rows: string[]): Promise<string[]> {
    const unknown = [...new Set(rows.join("").match(NOT_ASCII))].filter((character) => !this.widths.has(character));
    if (unknown.length > 0) await this.ask(run, unknown);
    return rows.map((row) => markCells(row, (characters) => this.split(characters)));
  }

  private async ask(run: Run, characters: string[]): Promise<void> {
    const formats = ["#{version} #{variation-selector-always-wide}"];
    const questions = characters.map((character) => `#{w:#{l:${character}}}`);
    while (questions.length > 0) formats.push(questions.splice(0, ASKED_AT_ONCE).join(" "));
    const [server = "", ...lines] = (await run(...formats.map((text) => ["display-message", "-p", text]))).split("\n");
    const [, major, minor] = /(\d+)\.(\d+)/.exec(server) ?? [];
    if (major) this.version = Number(major) * 100 + Number(minor);
    this.widensEmojiForm = this.version >= 305 && !server.endsWith(" 0");
    const answers = lines.join(" ").split(" ");
    for (const [at, character] of characters.entries())
      this.widths.set(character, ["0", "2"].includes(answers[at] ?? "") ? Number(answers[at]) : 1);
  }

  private split(characters: string): Cell[] {
    const cells: Cell[] = [];
    for (const text of characters) {
      const [last, width] = [cells.at(-1), this.widths.get(text) ?? 1];
      const joined = last && this.joinedWidth(last, { text, width });
      if (last && joined) Object.assign(last, { text: last.text + text, width: joined });
      else if (width > 0) cells.push({ text, width });
    }
    return cells;
  }

  /** Returns the width of `last` once tmux has added `next` to it, or nothing if `next` begins a cell. */
  private joinedWidth(last: Cell, next: Cell): number | undefined {
    const { version } = this;
    if (next.text === EMOJI_FORM && this.widensEmojiForm) return 2;
    if (next.width === 0 || next.text === JOINER || next.text === EMOJI_FORM) return last.width;
    if (version < 303) return undefined;
    // tmux 3.4 widens a cell too, but its capture then has a space in the second column.
    const width = this.pairs(last.text, next.text) ? (version === 304 ? last.width : 2) : undefined;
    const continues = last.text.endsWith(JOINER) || (version >= 306 && HANGUL_TAIL.test(next.text));
    if (!width && !continues) return undefined;
    return Buffer.byteLength(last.text + next.text) <= (version < 306 ? 21 : 32) ? (width ?? last.width) : undefined;
  }

  /** Whether tmux takes `next` for a skin tone or for the rest of a flag, which makes the cell wide. */
  private pairs(last: string, next: string): boolean {
    const { version } = this;
    if (version < 304) return false;
    if (version < 306) return (FLAG_HALF.test(next) || SKIN_TONE.test(next)) && Buffer.byteLength(last) > 1;
    if (FLAG_HALF.test(next)) return FLAG_HALF.test(last) && (version < 307 || [...last].length === 1);
    return (TAKES_SKIN_TONE.test(last) && SKIN_TONE.test(next)) || (SKIN_TONE.test(last) && TAKES_SKIN_TONE.test(next));
  }
}
