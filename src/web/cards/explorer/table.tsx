import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { EmptyState } from "../../ui/empty-state.tsx";
import { parseRows, type TableRows } from "./rows.ts";
import "./table.css";

const ROW_PX = 26;
/** Rows are added to the DOM and removed from it this many at a time. */
const STEP = 20;
const MEASURED_ROWS = 500;
const [NARROWEST, WIDEST] = [4, 60];
const NUMBER = /^\s*[-+−(]?\p{Sc}?\d[\d.,' ]*(e[-+]?\d+)?[%)]?\s*$/iu;

/** Shows a CSV or TSV file. Only the rows near the viewport are in the DOM. */
export function Table({ text, tabs }: { text: string; tabs: boolean }): VNode {
  const rows = useMemo(() => parseRows(text, tabs), [text, tabs]);
  const columns = useMemo(() => columnsOf(rows), [rows]);
  const [step, setStep] = useState(0);
  const { titles, header, body, notes } = rows;
  if (header.length === 0) return <EmptyState title="This table is empty" />;
  const room = Math.ceil(screen.height / ROW_PX) + 3 * STEP;
  const first = Math.max(0, Math.min((step - 1) * STEP, body.length - room));
  const shown = body.slice(first, first + room);
  const numbers = String(body.length).length;
  const widths = [numbers, ...columns.map(({ width }) => width)].map((width) => `calc(${width}ch + 24px)`);

  return (
    <>
      {notes.length > 0 && <p class="banner">{notes.join(" ")}</p>}
      {titles.length > 0 && <p class="table-titles">{titles.join("\n")}</p>}
      <div
        class="scroller"
        onScroll={({ currentTarget }) => setStep(Math.floor(currentTarget.scrollTop / ROW_PX / STEP))}
      >
        <table class="cells" aria-rowcount={body.length + 1} style={{ width: `calc(${widths.join(" + ")})` }}>
          <thead>
            <tr>
              <td style={{ width: widths[0] }} />
              {columns.map(({ sort }, column) => (
                <th key={column} class={sort} style={{ width: widths[column + 1] }} title={header[column]}>
                  {header[column]}
                </th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            <tr style={{ height: `${first * ROW_PX}px` }} />
            {shown.map((row, offset) => (
              <tr key={first + offset} aria-rowindex={first + offset + 2} style={{ height: `${ROW_PX}px` }}>
                <th scope="row">{first + offset + 1}</th>
                {columns.map(({ sort }, column) => (
                  <td key={column} class={sort} title={row[column]}>
                    {row[column]}
                  </td>
                ))}
                <td />
              </tr>
            ))}
            <tr style={{ height: `${(body.length - first - shown.length) * ROW_PX}px` }} />
          </tbody>
        </table>
      </div>
    </>
  );
}

function columnsOf({ header, body }: TableRows): { width: number; sort?: "numeric" }[] {
  const measured = [...body.slice(0, MEASURED_ROWS), ...body.slice(-MEASURED_ROWS)];
  return header.map((name, column) => {
    const cells = measured.flatMap((row) => row[column] || []);
    const longest = Math.max(NARROWEST, name.length + 1, ...cells.map((cell) => cell.length));
    const numeric = cells.length > 0 && longest < WIDEST && cells.every((cell) => NUMBER.test(cell));
    return { width: Math.min(longest, WIDEST), sort: numeric ? "numeric" : undefined };
  });
}
