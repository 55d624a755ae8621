import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";

// The library's own `modify` drops the comments beside what it removes, and lays out the user's lines anew.

/** Returns the value at `path`, or undefined when there is none. */
export function valueAt(text: string, path: JSONPath): unknown {
  const node = findNodeAtLocation(parseRoot(text), path);
  // The library's objects have no prototype, which a comparison would notice.
  return node && JSON.parse(JSON.stringify(getNodeValue(node)));
}

/** Adds a key that is not there, or an item when the last step is -1, with whatever is missing above it. */
export function insert(text: string, path: JSONPath, value: unknown): string {
  const above = path.slice(0, -1);
  const key = path.at(-1);
  const isKey = typeof key === "string";
  const parent = findNodeAtLocation(parseRoot(text), above);
  if (!parent) return insert(text, above, isKey ? { [key]: value } : [value]);
  if (parent.type !== (isKey ? "object" : "array")) {
    throw new Error(`${above.join(".")} is not ${isKey ? "an object" : "a list"}`);
  }
  const label = isKey ? `${JSON.stringify(key)}: ` : "";
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const isOneLine = !text.slice(parent.offset, close).includes("\n");
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const margin = `\n${/^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", parent.offset) + 1))?.[0]}`;
  const entry =
    last && isOneLine
      ? ` ${label}${JSON.stringify(value)}`
      : `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", margin + unit);
  if (!last) return splice(text, at, at, isOneLine ? entry + margin : entry);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${entry},`);
  return splice(splice(text, at, at, entry), endOf(last), endOf(last), ",");
}

/** Sets a key, which keeps its place if it is there. */
export function set(text: string, path: JSONPath, value: unknown): string {
  const node = findNodeAtLocation(parseRoot(text), path);
  return node ? splice(text, node.offset, endOf(node), JSON.stringify(value)) : insert(text, path, value);
}

/** Removes a value, and each list or object that then holds nothing, not even a comment. */
export function drop(text: string, path: JSONPath): string {
  const found = findNodeAtLocation(parseRoot(text), path);
  const node = found?.parent?.type === "property" ? found.parent : found;
  const parent = node?.parent;
  if (!node || !parent?.children) return text;
  const [open, close] = [parent.offset + 1, endOf(parent) - 1];
  if (/^[\s,]*$/.test(text.slice(open, node.offset) + text.slice(endOf(node), close))) {
    return path.length > 1 ? drop(text, path.slice(0, -1)) : splice(text, open, close);
  }
  const own = commaAfter(text, node);
  const rest = own === undefined ? text : splice(text, own, own + 1);
  const lead = text.slice(0, node.offset).trimEnd().length;
  // The line break before the node may end a comment.
  const needsBreak = text.slice(lead, node.offset).includes("\n") && rest[endOf(node)] !== "\n";
  const cut = splice(rest, needsBreak ? node.offset : lead, endOf(node));
  const previous = parent.children[parent.children.indexOf(node) - 1];
  const spare = own === undefined && previous ? commaAfter(text, previous) : undefined;
  return spare === undefined ? cut : splice(cut, spare, spare + 1);
}

/** Returns the paths of the lists and objects that are empty in `before` and not in `after`. Other formats have none. */
export function filledPaths(before: string, after: string): string[][] {
  function within(old: unknown, next: unknown, path: string[]): string[][] {
    if (!old || typeof old !== "object" || Bun.deepEquals(old, next)) return [];
    const entries = Object.entries(old);
    if (entries.length === 0) return path.length > 0 ? [path] : [];
    return Array.isArray(old)
      ? []
      : entries.flatMap(([key, value]) => within(value, Object(next)[key], [...path, key]));
  }
  const errors: ParseError[] = [];
  const old = parse(before, errors, { allowTrailingComma: true });
  return errors.length > 0 ? [] : within(old, parse(after), []);
}

/** Runs `edit` with a comment in each list or object at `paths`, so that `drop` leaves those when it empties them. */
export function keeping(
  text: string,
  paths: readonly JSONPath[],
  edit: (text: string) => string | undefined,
): string | undefined {
  const id = crypto.randomUUID();
  const held = paths.reduce((marked, path) => {
    const root = parseTree(marked);
    const node = root && findNodeAtLocation(root, path);
    return node?.children ? splice(marked, node.offset + 1, node.offset + 1, `/*${id}*/`) : marked;
  }, text);
  const edited = edit(held);
  return edited === held ? text : edited?.replace(new RegExp(`/\\*${id}\\*/(\\s*(?=[\\]}]))?`, "g"), "");
}

function parseRoot(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [fault] = errors;
  if (fault) {
    const line = text.slice(0, fault.offset).split("\n").length;
    throw new Error(`line ${line} is not JSON (${printParseErrorCode(fault.error)})`);
  }
  if (root?.type !== "object") throw new Error("it is not a JSON object");
  return root;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  const at = scanner.getTokenOffset();
  return text[at] === "," ? at : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, from: number, to: number, content = ""): string {
  return text.slice(0, from) + content + text.slice(to);
}
