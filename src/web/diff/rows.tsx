import type { ComponentChildren, VNode } from "preact";
import type { Colours } from "./colours.ts";
import { numberOn, type Side } from "./context.ts";
import type { Line, Row } from "./lines.ts";

/** What a review adds to the rows of a diff. */
export interface Additions {
  /** `side` is the half that it is drawn in, side by side. */
  isChosen(line: Line, side?: Side): boolean;
  /** Whether it stays drawn however far away it is. */
  isKept(line: Line): boolean;
  inGap(gap: Line): ComponentChildren;
  below(row: Row): ComponentChildren;
}

export function drawRow(row: Row, colours: Colours, additions?: Additions): VNode {
  const { index = -1 } = row[0] ?? row[1] ?? {};
  const known = index < 0 ? undefined : index;
  const classOf = (line?: Line, side?: Side): string =>
    `line ${line?.kind ?? "absent"}${line && additions?.isChosen(line, side) ? " chosen" : ""}`;
  if (row.length === 2) {
    return (
      <div class="pair" data-line={known}>
        {row.map((line, half) => {
          const side = half === 0 ? "old" : "new";
          const number = line && numberOn(line, side);
          return (
            <div key={side} class={classOf(line, side)} {...{ [`data-${side}`]: number }}>
              <span class="number" data-number={number} />
              {line && drawText(line, colours)}
            </div>
          );
        })}
      </div>
    );
  }
  const [line] = row;
  if (line.kind === "gap") {
    return (
      <div class="gap" data-line={known} data-note={line.text}>
        {additions?.inGap(line)}
      </div>
    );
  }
  const [before, after] = [numberOn(line, "old"), numberOn(line, "new")];
  return (
    <div class={classOf(line)} data-line={known} data-old={before} data-new={after}>
      <span class="number" data-number={before} />
      <span class="number" data-number={after} />
      {drawText(line, colours)}
    </div>
  );
}

/** Numbers, signs and notes are drawn by the style sheet, so that they are never copied with the text. */
function drawText(line: Line, colours: Colours): VNode {
  const Tag = line.kind === "added" ? "ins" : line.kind === "removed" ? "del" : "span";
  return (
    <Tag class="code" data-note={noteOn(line)}>
      {colours.of(line).map(({ text, classes }, n) =>
        classes ? (
          <span key={n} class={classes}>
            {text}
          </span>
        ) : (
          text
        ),
      )}
    </Tag>
  );
}

function noteOn({ cut, ending, partner, kind }: Line): string | undefined {
  if (cut > 0) return `${cut.toLocaleString()} more characters`;
  if (ending === "none" && kind !== "same") return "no newline at the end";
  return ending === "CRLF" && partner?.ending === "LF" ? "CRLF" : undefined;
}
