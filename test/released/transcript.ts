import type { Result } from "../support/process.ts";

export interface Outcome {
  /** The command or verb. */
  command: string;
  exit: number;
  error?: string;
  /** Each as `path: type`, such as `[].id: string`. */
  fields: string[];
}

function fieldsOf(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return [`${path}: list`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${path}.${key}`));
}

/** The outcomes of runs, by title. A title is the command's name, and after a comma what is special about the run. */
export class Transcript {
  readonly outcomes: Record<string, Outcome> = {};

  /** Gives the first line of JSON. */
  async add(title: string, running: Promise<Result>) {
    const { code, stdout } = await running;
    const values = stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
    const fields = [...new Set(values.flatMap((value) => fieldsOf(value)))].sort();
    this.outcomes[title] = { command: title.split(",")[0], exit: code, error: values[0]?.error?.code, fields };
    return values[0];
  }
}
