import { readFileSync, statSync } from "node:fs";
import * as v from "valibot";
import { builtInKind } from "../cards/kinds.ts";
import { KIND_ALIASES, KIND_ID } from "../cards/label.ts";
import { codeOf, messageOf } from "../protocol/errors.ts";
import { decode } from "../text/decode.ts";

/** The version of the plugin API. A plugin that asks for a higher version is refused. */
export const PLUGIN_API = 1;
const MAX_MANIFEST_BYTES = 256 * 1024;

const text = v.pipe(v.string("should be text"), v.maxLength(1000, "should have at most 1000 characters"));
const filled = v.pipe(text, v.trim(), v.nonEmpty("should not be empty"));
const patterns = v.optional(
  v.pipe(v.array(filled, "should be a list"), v.maxLength(200, "should have at most 200 entries")),
  [],
);
const flag = v.optional(v.boolean("should be true or false"), false);

function object<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  return v.pipe(
    v.unknown(),
    // Valibot would accept an array as an object.
    v.check((value) => value instanceof Object && !Array.isArray(value), "should be an object"),
    v.object(entries, "is missing"),
  );
}

export function isReserved(id: string): boolean {
  return KIND_ALIASES.has(id) || ["terminal", "agent"].includes(id) || builtInKind(id) !== undefined;
}

const Manifest = object({
  version: filled,
  description: v.fallback(text, ""),
  scripts: v.fallback(v.object({ build: v.optional(v.string()) }), {}),
  dependencies: v.fallback(v.record(v.string(), v.unknown()), {}),
  devDependencies: v.fallback(v.record(v.string(), v.unknown()), {}),
  ovvi: object({
    id: v.pipe(
      text,
      v.regex(KIND_ID, "should be 1 to 64 of a-z, 0-9 and -, with no dash first"),
      v.check((id) => !isReserved(id), "is the name of a built-in kind"),
    ),
    name: filled,
    icon: filled,
    api: v.pipe(
      v.number("should be a whole number"),
      v.integer("should be a whole number"),
      v.minValue(1, "should be 1 or more"),
      v.maxValue(PLUGIN_API, `is newer than this ovvi's, which is ${PLUGIN_API}; update ovvi`),
    ),
    entry: v.pipe(
      text,
      v.check(
        (path) => /^[^/].*\.js$/.test(path) && !path.split("/").includes(".."),
        "should be a relative path that ends in .js and has no ..",
      ),
    ),
    opens: v.optional(
      object({
        files: patterns,
        urls: patterns,
        folders: flag,
        git: flag,
        priority: v.optional(v.picklist(["default", "option"], 'should be "default" or "option"'), "default"),
      }),
      {},
    ),
    chooser: v.nullish(text, null),
  }),
});
export type Manifest = v.InferOutput<typeof Manifest>;

/** A fault comes with the id that the manifest claims, if that much can be read. */
export function readManifest(folder: string): { manifest: Manifest } | { fault: string; id?: string } {
  const path = `${folder}/package.json`;
  let document: unknown;
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_MANIFEST_BYTES)
      return { fault: "package.json is not a file of at most 256 KiB" };
    const source = decode(readFileSync(path));
    if (!source?.utf8) return { fault: "package.json is not UTF-8 text" };
    document = JSON.parse(source.text);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return { fault: "it has no package.json" };
    return { fault: `package.json cannot be read: ${messageOf(error)}` };
  }
  const result = v.safeParse(Manifest, document, { abortEarly: true });
  if (result.success) return { manifest: result.output };
  const [issue] = result.issues;
  const claim = v.safeParse(v.object({ ovvi: v.object({ id: v.pipe(v.string(), v.regex(KIND_ID)) }) }), document);
  return {
    fault: `package.json: ${v.getDotPath(issue) ?? "the file"} ${issue.message}`,
    id: claim.success ? claim.output.ovvi.id : undefined,
  };
}
