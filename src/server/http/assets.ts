import { readFileSync } from "node:fs";
import * as v from "valibot";

/** `scripts/build.ts` embeds the page as this one file: a line of JSON that lists the files, and then their bytes. */
const PACK = `${import.meta.dir}/page.pack`;

/** The script that starts a plugin in its frame. */
export const PLUGIN_RUNTIME = "/plugin-runtime.js";

const Listing = v.object({
  build: v.string(),
  files: v.record(v.string(), v.object({ type: v.string(), start: v.number(), end: v.number() })),
});

/** The page's files. */
export class Assets {
  /** Changes with any of them. */
  readonly build: string;
  private readonly files: Map<string, { type: string; bytes: Uint8Array }>;

  constructor() {
    const pack = readFileSync(PACK);
    const contents = pack.subarray(pack.indexOf("\n") + 1);
    const { build, files } = v.parse(Listing, JSON.parse(pack.toString("utf8", 0, pack.indexOf("\n"))));
    this.build = build;
    this.files = new Map(
      Object.entries(files).map(([path, { type, start, end }]) => [
        path,
        { type, bytes: contents.subarray(start, end) },
      ]),
    );
  }

  get(path: string): { type: string; bytes: Uint8Array } | undefined {
    return this.files.get(path);
  }
}
