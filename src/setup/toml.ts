import { parse, stringify, TomlError } from "smol-toml";
import { statementsOf } from "../config/statements.ts";
import { OvviError } from "../protocol/errors.ts";

/** This mark ends each line that ovvi adds, so that undoing removes nothing of the person's. */
const MARK = " # added by ovvi";
/** Matches the items that ovvi added to the person's list, each on its own line or straight after the bracket. */
const OUR_ITEMS = new RegExp(
  `^( {2})?"(?:[^"\\\\\\n]|\\\\.)*",${MARK}\\n|(?<=\\[)"(?:[^"\\\\\\n]|\\\\.)*",${MARK}\\n`,
  "gm",
);

type Path = readonly string[];
type Table = Record<string, unknown>;

/** A header, a key with its value, or a line with neither. Such a line has an empty `path`. */
interface Statement {
  text: string;
  table: Path;
  path: Path;
  isHeader: boolean;
}

export function valueAt(text: string, path: Path): unknown {
  return path.reduce<unknown>((value, key) => (value as Table | undefined)?.[key], read(text));
}

/** Sets a key, unless the person has set it. */
export function withKey(text: string, path: Path, value: unknown): string {
  const statements = split(text);
  const own = statements.find((statement) => isOurs(statement) && same(statement.path, path));
  if (!own && valueAt(text, path) !== undefined) return text;
  const table = path.slice(0, -1);
  const line = (within: Path): string => `${dotted(path.slice(within.length))} = ${tomlValue(value)}${MARK}\n`;
  const sibling = statements.findLast((one) => startsWith(one.path, table) && startsWith(table, one.table));
  if (own) own.text = line(own.table);
  else if (sibling) sibling.text += line(sibling.table);
  const added = own || sibling ? "" : `${text && "\n"}[${dotted(table)}]${MARK}\n${line(table)}`;
  return verifiedEdit(text, join(statements, text, added), path, value);
}

/** Makes sure that the list at `path` has `item`. */
export function withItem(text: string, path: Path, item: string): string {
  const list = valueAt(text, path);
  if (list === undefined) return withKey(text, path, [item]);
  if (!Array.isArray(list)) throw new OvviError("bad_argument", `${dotted(path)} is not a list`);
  if (list.includes(item)) return text;
  const statements = split(text);
  const own = statements.find((statement) => same(statement.path, path));
  const added = `${tomlValue(item)},${MARK}\n`;
  if (own) own.text = own.text.replace(/=\s*\[\n?/, (start) => start + (start.endsWith("\n") ? "  " : "") + added);
  return verifiedEdit(text, join(statements, text), path, [item, ...list]);
}

/** Removes what ovvi added. Its lists lose only `item`, but the table `whole` goes with all that was added to it. */
export function withoutOurs(text: string, item: string, whole: Path): string {
  const statements = split(text);
  const ownsWhole = statements.some((one) => isOurs(one) && one.isHeader && same(one.path, whole));
  let inUse = false;
  for (const [at, statement] of [...statements.entries()].reverse()) {
    const { path, isHeader } = statement;
    const goes = ownsWhole && startsWith(path, whole);
    if (isHeader) {
      if (goes || (isOurs(statement) && !inUse)) {
        statement.text = "";
        const gap = statements[at - 1];
        if (gap?.text === "\n") gap.text = "";
      } else if (isOurs(statement)) statement.text = statement.text.replace(MARK, "");
      inUse = false;
    } else if (path.length > 0) {
      statement.text = goes ? "" : withoutOurPart(statement, item);
      inUse ||= statement.text !== "";
    }
  }
  const result = join(statements, text);
  read(result);
  return result;
}

/** Removes the paths that ovvi added and that `goes` accepts, whether they are keys or the items of a list. */
export function withoutOurPaths(text: string, goes: (path: unknown) => boolean): string {
  const statements = split(text);
  for (const statement of statements.filter(({ isHeader, path }) => !isHeader && path.length > 0)) {
    const value = valueAt(statement.text, statement.path.slice(statement.table.length));
    const item = Array.isArray(value) ? value.find(goes) : undefined;
    if (isOurs(statement) && goes(statement.path.at(-1))) statement.text = "";
    else if (item && isOurs(statement)) statement.text = withoutOurPart(statement, item);
    else if (item)
      statement.text = statement.text.replace(OUR_ITEMS, (line) =>
        goes(valueAt(`a = [${line}]`, ["a", "0"])) ? "" : line,
      );
  }
  return join(statements, text);
}

function withoutOurPart(statement: Statement, item: string): string {
  const text = statement.text.replace(OUR_ITEMS, "");
  if (!isOurs(statement)) return text;
  const key = statement.path.slice(statement.table.length);
  const list = valueAt(text, key);
  const rest = Array.isArray(list) && list.includes(item) ? list.filter((one) => one !== item) : [];
  return rest.length > 0 ? `${dotted(key)} = ${tomlValue(rest)}\n` : "";
}

/** Returns `after` if it means the same as `before` except for `value` at `path`, and otherwise throws. */
function verifiedEdit(before: string, after: string, path: Path, value: unknown): string {
  const set = (table: unknown, [key, ...rest]: Path): unknown =>
    key === undefined ? value : { ...(table as Table), [key]: set((table as Table | undefined)?.[key], rest) };
  if (Bun.deepEquals(tryRead(after), set(read(before), path))) return after;
  throw new OvviError(
    "bad_argument",
    `cannot set ${dotted(path)} safely; write ${dotted(path.slice(0, -1))} as a [table], not inline`,
  );
}

function split(toml: string): Statement[] {
  read(toml);
  let table: Path = [];
  return statementsOf(toml).map(({ text, key }) => {
    const isHeader = text.trimStart().startsWith("[");
    if (isHeader) table = keysOf(read(text));
    const path = isHeader ? table : key === undefined ? [] : [...table, ...keysOf(read(`${key}= 0`))];
    return { text, table, path, isHeader };
  });
}

/** Joins the statements, with a final line break only if `original` is empty or has one. */
function join(statements: readonly Statement[], original: string, added = ""): string {
  const text = statements.map((statement) => statement.text).join("") + added;
  return original === "" || original.endsWith("\n") ? text : text.slice(0, -1);
}

function keysOf(value: unknown): Path {
  const [entry] = Object.entries(value as Table);
  return entry ? [entry[0], ...keysOf(entry[1])] : [];
}

function read(text: string): Table {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new OvviError("bad_argument", `line ${error.line}: ${error.message.split("\n")[0]}`);
  }
}

function tryRead(text: string): Table | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

function isOurs({ text }: Statement): boolean {
  return text.endsWith(`${MARK}\n`);
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((key, at) => path[at] === key);
}

function same(one: Path, other: Path): boolean {
  return one.length === other.length && startsWith(one, other);
}

function dotted(path: Path): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : tomlValue(key))).join(".");
}

function tomlValue(value: unknown): string {
  return stringify({ value }).slice("value = ".length).trimEnd();
}
