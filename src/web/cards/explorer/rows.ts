import Papa from "papaparse";

export const MAX_ROWS = 100_000;
const MAX_COLUMNS = 200;
/** The earlier delimiter wins a tie. The comma comes late because it is also a decimal mark. */
const DELIMITERS = ["\t", ";", ",", "|"];
const [SAMPLED_ROWS, SAMPLED_LENGTH] = [50, 64_000];

export interface TableRows {
  /** Lines above the header. */
  titles: string[];
  header: string[];
  body: string[][];
  /** Messages that say what the table leaves out of the file. */
  notes: string[];
}

/** Cells stay text, exactly as they are written. */
export function parseRows(source: string, tabs: boolean): TableRows {
  const [hint = "", named] = /^sep=(.)\r?\n/.exec(source) ?? [];
  const text = source.slice(hint.length).replace(/\r\n?/g, "\n");
  const sample = text.slice(0, SAMPLED_LENGTH);
  const delimiter = named ?? (tabs && sample.includes("\t") ? "\t" : likeliestDelimiter(sample));
  const data = split(text.replace(/\n+$/, ""), delimiter, MAX_ROWS + 2);
  const beyond = data.splice(MAX_ROWS + 1);
  const { width } = commonestWidth(data.slice(0, SAMPLED_ROWS).filter(isFilled));
  const start = Math.max(
    0,
    data.findIndex((row) => isFilled(row) && !isTitle(row, width)),
  );
  const [header = [], ...body] = data.slice(start);
  const columns = body.reduce((most, row) => Math.max(most, row.length), header.length);
  const notes = [
    beyond.some(isFilled) && `Only the first ${MAX_ROWS.toLocaleString("en")} rows are shown.`,
    columns > MAX_COLUMNS && `Only the first ${MAX_COLUMNS} columns are shown.`,
  ];
  return {
    titles: data
      .slice(0, start)
      .filter(isFilled)
      .map(([title = ""]) => title),
    header: Array.from({ length: Math.min(columns, MAX_COLUMNS) }, (_, column) => header[column] ?? ""),
    body,
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** Quotes enclose a cell only if they close at its end. Any others, as in `"big" pipe`, are part of its text. */
function split(text: string, delimiter: string, preview: number): string[][] {
  const edge = `\\u{${delimiter.charCodeAt(0).toString(16)}}\\n`;
  const quoted = new RegExp(`(?<![^${edge}])(?:"[^"]*(?:""[^"]*)*" *(?![^${edge}])|("[^${edge}]*))`, "gu");
  const mended = text.replace(quoted, (cell, stray) => (stray ? `"${cell.replaceAll('"', '""')}"` : cell));
  return Papa.parse<string[]>(mended, { delimiter, newline: "\n", preview }).data;
}

function isFilled(row: readonly string[]): boolean {
  return row.some((cell) => cell.trim() !== "");
}

/** A spreadsheet pads a title with empty cells. */
function isTitle(row: readonly string[], width: number): boolean {
  return row.length === 1 ? width > 1 : width > 2 && !isFilled(row.slice(1));
}

/** Returns the most common number of cells in a row, and how many rows have that number. */
function commonestWidth(rows: readonly string[][]): { width: number; count: number } {
  const shapes = [...Map.groupBy(rows, (row) => row.length)].map(([width, alike]) => ({ width, count: alike.length }));
  return shapes.sort((a, b) => b.count - a.count || b.width - a.width)[0] ?? { width: 0, count: 0 };
}

/** Papa's own guess takes the commas of `1,5;2,5` for the delimiter. */
function likeliestDelimiter(sample: string): string {
  const trials = DELIMITERS.map((delimiter) => {
    const data = split(sample, delimiter, SAMPLED_ROWS);
    const { width, count } = commonestWidth(data.filter(isFilled));
    return { delimiter, score: width > 1 ? count : 0 };
  });
  return trials.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.delimiter ?? ",";
}
