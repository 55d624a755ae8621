import Papa from "papaparse";

export const MAX_ROWS = 100_000;
const MAX_COLUMNS = 200;
/** In the order that settles a tie: a comma is also a decimal mark. */
const DELIMITERS = ["\t", ";", ",", "|"];
const [SAMPLED_ROWS, SAMPLED_LENGTH] = [50, 64_000];

export interface Rows {
  /** Lines above the header. */
  titles: string[];
  header: string[];
  body: string[][];
  /** What the table does not show as the file has it. */
  notes: string[];
}

/** Cells stay text, exactly as they are written. */
export function parseRows(source: string, tabs: boolean): Rows {
  const [hint = "", named] = /^sep=(.)\r?\n/.exec(source) ?? [];
  const text = source.slice(hint.length).replace(/\r\n?/g, "\n");
  const sample = text.slice(0, SAMPLED_LENGTH);
  const delimiter = named ?? (tabs && sample.includes("\t") ? "\t" : likeliestDelimiter(sample));
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: MAX_ROWS + 2 });
  const beyond = data.splice(MAX_ROWS + 1);
  const rows = data.filter(isFilled);
  const { width } = shapeOf(rows.slice(0, SAMPLED_ROWS));
  const start = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row, width)),
  );
  const [header = [], ...body] = rows.slice(start);
  const columns = body.reduce((most, row) => Math.max(most, row.length), header.length);
  const notes = [
    errors[0] && `Row ${(errors[0].row ?? 0) + 1} has a stray or missing quote, so cells may run together.`,
    beyond.some(isFilled) && `Only the first ${MAX_ROWS.toLocaleString("en")} rows are shown.`,
    columns > MAX_COLUMNS && `Only the first ${MAX_COLUMNS} columns are shown.`,
  ];
  return {
    titles: rows.slice(0, start).map(([title = ""]) => title),
    header: Array.from({ length: Math.min(columns, MAX_COLUMNS) }, (_, column) => header[column] ?? ""),
    body,
    notes: notes.filter((note) => typeof note === "string"),
  };
}

function isFilled(row: readonly string[]): boolean {
  return row.some((cell) => cell.trim() !== "");
}

/** A spreadsheet pads a title with empty cells. */
function isTitle(row: readonly string[], width: number): boolean {
  return row.length === 1 ? width > 1 : width > 2 && !isFilled(row.slice(1));
}

/** The commonest number of cells, and how many rows have it. */
function shapeOf(rows: readonly string[][]): { width: number; count: number } {
  const shapes = [...Map.groupBy(rows, (row) => row.length)].map(([width, alike]) => ({ width, count: alike.length }));
  return shapes.sort((a, b) => b.count - a.count || b.width - a.width)[0] ?? { width: 0, count: 0 };
}

/** Papa's own guess takes the commas of `1,5;2,5` for the delimiter. */
function likeliestDelimiter(sample: string): string {
  const trials = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(sample, { delimiter, newline: "\n", preview: SAMPLED_ROWS });
    const { width, count } = shapeOf(data.filter(isFilled));
    return { delimiter, score: width > 1 ? count : 0 };
  });
  return trials.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.delimiter ?? ",";
}
