import type { LanguageSupport } from "@codemirror/language";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { languageFor } from "../text/highlight.ts";
import { Colours } from "./colours.ts";
import { type DiffLayout, type Line, type Row, rowsOf } from "./lines.ts";
import type { ViewportObserver } from "./viewport-observer.ts";

const BLOCK_ROWS = 40;

interface Props {
  /** Chooses the language. */
  path: string;
  /** From `linesOf`. */
  lines: readonly Line[];
  layout: DiffLayout;
  /** Of the element that scrolls. Only the rows near its viewport are drawn. */
  viewport: ViewportObserver;
  /** A line to draw at once, wherever it is. */
  pinned?: Line;
}

/** The changed lines of one file. */
export function Hunks({ path, lines, layout, viewport, pinned }: Props): VNode {
  const [language, setLanguage] = useState<LanguageSupport>();
  const asked = useRef<string>(undefined);
  const colours = useMemo(() => new Colours(lines, language), [lines, language]);
  const blocks = useMemo(() => {
    const rows = rowsOf(lines, layout);
    return Array.from({ length: Math.ceil(rows.length / BLOCK_ROWS) }, (_, n) =>
      rows.slice(n * BLOCK_ROWS, (n + 1) * BLOCK_ROWS),
    );
  }, [lines, layout]);

  function wanted(): Colours {
    // Text stays plain if its language cannot be fetched.
    if (asked.current !== path) languageFor(path).then(setLanguage, () => {});
    asked.current = path;
    return colours;
  }

  const last = lines.at(-1);
  const digits = Math.max(3, String(Math.max(last?.before ?? 0, last?.after ?? 0)).length);
  return (
    <div class={`hunks ${layout}`} style={{ "--digits": digits }}>
      {blocks.map((rows, n) => (
        <Block key={n} rows={rows} colours={wanted} viewport={viewport} pinned={pinned} />
      ))}
    </div>
  );
}

function Block(props: Pick<Props, "viewport" | "pinned"> & { rows: Row[]; colours(): Colours }): VNode {
  const { rows, viewport, pinned } = props;
  const element = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  /** Lines wrap, so it is known only once they have been drawn. */
  const rowHeight = useRef("var(--row)");
  const drawn = near || (pinned !== undefined && rows.some((row) => row.includes(pinned)));
  const colours = drawn ? props.colours() : undefined;
  const content = useMemo(() => colours && rows.map((row) => drawRow(row, colours)), [rows, colours]);

  useLayoutEffect(() => {
    if (!element.current) return;
    return viewport.watch(element.current, ({ isIntersecting, boundingClientRect: { height }, target }) => {
      if (height > 0 && target.childElementCount > 0) rowHeight.current = `${height / target.childElementCount}px`;
      setNear(isIntersecting);
    });
  }, [viewport]);

  return (
    <div
      ref={element}
      class={drawn ? undefined : "undrawn"}
      style={{ "--height": drawn ? "auto" : `calc(${rows.length} * ${rowHeight.current})` }}
    >
      {content}
    </div>
  );
}

function drawRow(row: Row, colours: Colours): VNode {
  if (row.length === 2) {
    return (
      <div class="pair" data-line={(row[0] ?? row[1])?.index}>
        {row.map((line, side) => (
          <div key={side} class={`line ${line?.kind ?? "absent"}`}>
            <span class="number" data-number={side === 0 ? line?.before : line?.after} />
            {line && drawText(line, colours)}
          </div>
        ))}
      </div>
    );
  }
  const [line] = row;
  if (line.kind === "gap") return <div class="gap" data-line={line.index} data-note={line.text} />;
  return (
    <div class={`line ${line.kind}`} data-line={line.index}>
      <span class="number" data-number={line.kind === "added" ? undefined : line.before} />
      <span class="number" data-number={line.kind === "removed" ? undefined : line.after} />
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
