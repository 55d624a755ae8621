import { join } from "node:path";
import { PLUGIN_RUNTIME } from "../src/server/http/assets.ts";

/** The page and all that it loads, as the one file that `src/server/http/assets.ts` reads. */
export async function packPage(root: string): Promise<Blob> {
  const { outputs } = await Bun.build({
    entrypoints: [join(root, "src/web/index.html")],
    target: "browser",
    // Each viewer is fetched when it is first used.
    splitting: true,
    minify: true,
    publicPath: "/",
    jsx: { runtime: "automatic", importSource: "preact", development: false },
  });
  // A bundle apart, because a sandboxed frame cannot load the page's chunks.
  const runtime = await Bun.build({
    entrypoints: [join(root, "src/web/cards/plugin/runtime.ts")],
    target: "browser",
    minify: true,
    naming: `.${PLUGIN_RUNTIME}`,
  });
  const files: Record<string, { type: string; start: number; end: number }> = {};
  const hasher = new Bun.CryptoHasher("sha256");
  const contents: ArrayBuffer[] = [];
  let end = 0;
  for (const output of [...outputs, ...runtime.outputs].toSorted((a, b) => a.path.localeCompare(b.path))) {
    const bytes = await output.arrayBuffer();
    const path = output.path.replace(/^\.\//, "/").replace(/^\/index\.html$/, "/");
    files[path] = { type: output.type, start: end, end: end + bytes.byteLength };
    end += bytes.byteLength;
    contents.push(bytes);
    hasher.update(bytes);
  }
  return new Blob([JSON.stringify({ build: hasher.digest("hex"), files }), "\n", ...contents]);
}
