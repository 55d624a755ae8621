import * as v from "valibot";
import { standaloneSvg } from "./svg.ts";

const Text = v.pipe(
  v.union([v.string(), v.array(v.string())]),
  v.transform((text) => [text].flat().join("")),
);
const Bundle = v.record(v.string(), v.unknown());
const Output = v.object({
  text: v.optional(Text),
  data: v.optional(Bundle, {}),
  ename: v.optional(v.string()),
  evalue: v.optional(v.string()),
  traceback: v.optional(v.array(v.string()), []),
});
const Notebook = v.object({
  metadata: v.optional(v.object({ language_info: v.optional(v.object({ name: v.optional(v.string()) })) })),
  cells: v.array(
    v.object({
      cell_type: v.string(),
      source: Text,
      execution_count: v.nullish(v.number()),
      attachments: v.nullish(v.record(v.string(), Bundle), {}),
      outputs: v.optional(v.array(Output), []),
    }),
  ),
});
const IMAGES = ["image/png", "image/jpeg", "image/gif", "image/svg+xml"];
// biome-ignore lint/suspicious/noControlCharactersInRegex: kernels colour their text for a terminal
const COLOUR = /\x1b\[[\d;]*[A-Za-z]/g;

/** A notebook's cell, with its source and each output converted to Markdown. */
export interface Cell {
  label: string;
  source: string;
  outputs: string[];
}

/** Reads format 4 of Jupyter's notebooks, and throws for anything else. */
export function parseCells(json: string): Cell[] {
  const { cells, metadata } = v.parse(Notebook, JSON.parse(json));
  return cells.map(({ cell_type: type, source, execution_count: count, attachments, outputs }) => ({
    label: type === "code" ? `[${count ?? " "}]` : "",
    source:
      type === "markdown"
        ? source.replace(/attachment:([^\s)"]+)/g, (whole, name) => imageDataUrl(attachments[name] ?? {}) ?? whole)
        : fenced(source, type === "code" ? (metadata?.language_info?.name ?? "python") : ""),
    outputs: outputs.map(outputMarkdown),
  }));
}

function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.replace(COLOUR, "").replace(/\n$/, "")}\n${fence}`;
}

function cellText(value: unknown): string {
  return v.is(Text, value) ? v.parse(Text, value) : JSON.stringify(value, null, 2);
}

function imageDataUrl(data: Record<string, unknown>): string | undefined {
  const type = IMAGES.find((one) => one in data);
  if (!type) return undefined;
  const text = cellText(data[type]);
  return `data:${type};base64,${type === "image/svg+xml" ? svgBase64(text) : text.replace(/\s/g, "")}`;
}

/** An output holds its SVG as text, but an attachment may hold it in base64. */
function svgBase64(text: string): string {
  try {
    const svg = text.includes("<")
      ? text
      : new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.fromBase64(text));
    return new TextEncoder().encode(standaloneSvg(svg)).toBase64();
  } catch {
    return text.replace(/[^\w+/=]/g, "");
  }
}

function outputMarkdown({ text, data, ename, evalue, traceback }: v.InferOutput<typeof Output>): string {
  if (text !== undefined) return fenced(text);
  if (ename !== undefined) return fenced(traceback.join("\n") || `${ename}: ${evalue}`);
  const image = imageDataUrl(data);
  if (image) return `<img alt="The cell's image" src="${image}">`;
  const rich = data["text/markdown"] ?? data["text/latex"];
  if (rich) return cellText(rich);
  const html = cellText(data["text/html"] ?? "").replace(/<style\b.*?<\/style>/gis, "");
  // An empty line would end the HTML, and the rest would be read as Markdown.
  if (html.trim() && !/<(script|iframe)\b/i.test(html)) return `<div>${html.replace(/\n\s*\n/g, "\n")}</div>`;
  const others = Object.keys(data).filter((type) => type !== "text/plain");
  const plain = "text/plain" in data ? fenced(cellText(data["text/plain"])) : "";
  return others.length > 0 ? `${plain}\n\n*Not shown: this output as ${others.join(", ")}.*` : plain;
}
