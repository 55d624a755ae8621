/** This length makes most files one piece, and is short enough to be drawn between two keys. */
const PIECE_LENGTH = 32 * 1024;
/** How far a piece grows while it waits for the end of a line, or of a block of Markdown. */
const LONGEST_PIECE = 4 * PIECE_LENGTH;

const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const TABLE_RULE = /^(?=.*\|)[ :|]*-[ :|-]*$/;
const DEFINITION = /^ {0,3}\[([^[\]\n]+)\]:[ \t]*\S+(?:[ \t]+["'(].*)?[ \t]*$/gm;

/** Splits text into runs of whole lines. A line that is longer than any piece is cut between two characters. */
export function* linePieces(text: string, length = PIECE_LENGTH): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const most = text.slice(start, start + LONGEST_PIECE);
    const piece = most.slice(0, most.indexOf("\n", length) + 1 || undefined).replace(/[\ud800-\udbff]$/u, "");
    yield piece;
    start += piece.length || 1;
  }
}

/** Splits Markdown into pieces that render alone. A piece that begins inside a code block or table repeats its head. */
export function* markdownPieces(text: string): Generator<string> {
  let [start, end] = [0, 0];
  let [carried, head, previous] = ["", "", ""];
  let fence: string | undefined;
  for (const line of linePieces(text, 0)) {
    const beginsBlock = !fence && previous === "" && /^\S/.test(line);
    if (end - start >= (beginsBlock ? PIECE_LENGTH : LONGEST_PIECE)) {
      yield carried + text.slice(start, end);
      [start, carried] = [end, head];
    }
    end += line.length;
    const words = line.trimEnd();
    const [, marks, info] = FENCE.exec(words) ?? [];
    if (fence) {
      if (marks?.startsWith(fence) && !info) [fence, head] = [undefined, ""];
    } else if (marks) [fence, head] = [marks, `${marks}\n`];
    else if (words === "") head = "";
    else if (!head && previous.length < PIECE_LENGTH && TABLE_RULE.test(words)) head = `${previous}\n${words}\n`;
    previous = words;
  }
  yield carried + text.slice(start);
}

/** Returns a function that finds the definitions of a piece's reference links, wherever they are in `text`. */
export function definitionFinder(text: string): (piece: string) => string {
  const places = new Map<string, number>();
  for (const { 1: label = "", index } of text.matchAll(DEFINITION))
    if (!places.has(label.toLowerCase())) places.set(label.toLowerCase(), index);
  return (piece) => {
    const labels = new Set(piece.toLowerCase().match(/(?<=\[)[^[\]\n]+(?=\])/g));
    const lines = [...labels].flatMap((label) => places.get(label) ?? []).map((at) => /.*/.exec(text.slice(at))?.[0]);
    return lines.join("\n");
  };
}
