import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Token } from "../text/highlight.ts";
import { Button } from "../ui/button.tsx";
import type { Colours } from "./colours.ts";
import { numberOn, type Side } from "./context.ts";
import { type DiffRow, DRAWN_LINE_LENGTH, type Line } from "./lines.ts";
import "./rows.css";

/** What a review adds to the rows of a diff. */
export interface Additions {
  /** In the side-by-side layout, `side` is the half that the line is drawn in. */
  isChosen(line: Line, side?: Side): boolean;
  /** Whether the line stays drawn however far it is from the viewport. */
  isKept(line: Line): boolean;
  inGap(gap: Line): ComponentChildren;
  below(row: DiffRow): ComponentChildren;
}

export function drawRow(row: DiffRow, colours: Colours, additions?: Additions): VNode {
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
  const tokens = colours.of(line);
  return (
    <Tag class="code" data-note={endingRemark(line)}>
      {line.text.length > DRAWN_LINE_LENGTH ? <LongText line={line} tokens={tokens} /> : drawTokens(tokens)}
    </Tag>
  );
}

function drawTokens(tokens: readonly Token[]): ComponentChildren {
  return tokens.map(({ text, classes }, n) =>
    classes ? (
      <span key={n} class={classes}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}

function LongText({ line, tokens }: { line: Line; tokens: readonly Token[] }): ComponentChildren {
  const [opened, setOpened] = useState<Line>();
  if (opened === line) return drawTokens(tokens);
  let room = DRAWN_LINE_LENGTH;
  const start = tokens.map(({ text, classes }) => {
    const drawn = text.slice(0, room);
    room -= drawn.length;
    return { text: drawn, classes };
  });
  const rest = line.text.slice(DRAWN_LINE_LENGTH);
  const differs = line.partner && line.partner.text.slice(DRAWN_LINE_LENGTH) !== rest;
  const label = `Show ${rest.length.toLocaleString()} more characters${differs ? ", which have changed" : ""}`;
  function open(event: Event): void {
    // On a touch screen, a tap on the line would begin a comment.
    event.stopPropagation();
    setOpened(line);
  }
  return (
    <>
      {drawTokens(start)}
      <Button class="rest-of-line" aria-label={label} onClick={open} />
    </>
  );
}

function endingRemark({ ending, partner, kind }: Line): string | undefined {
  if (ending === "none" && kind !== "same") return "no newline at the end";
  return ending === "CRLF" && partner?.ending === "LF" ? "CRLF" : undefined;
}
