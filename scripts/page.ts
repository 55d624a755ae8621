import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { LENGTH_DIGITS, type PackedFile, PLUGIN_RUNTIME } from "../src/server/http/assets.ts";
import { type BundledPage, checkedScripts, type PageFile } from "./page-scripts.ts";

/** Brotli's highest level saves a twelfth and is twenty times slower, so only what a phone waits for gets it. */
const [USUAL_LEVEL, HIGHEST_LEVEL] = [9, 11];

/** These browsers read nested rules, so the sheet need not be flattened. Bun's types do not have the option yet. */
const OLDEST_BROWSERS = { cssTarget: ["chrome140", "firefox133", "safari18.2"] };

/** Returns the page and every file that it loads, by address, and the markup to add to the page's head. */
export async function bundlePage(root: string, overrides: Partial<Bun.BuildConfig> = {}): Promise<BundledPage> {
  const { outputs, metafile } = await Bun.build({
    entrypoints: [join(root, "src/web/index.html")],
    target: "browser",
    // Each viewer is fetched when it is first used.
    splitting: true,
    // The bundler would preload what a lazy script imports with no hash, and the browser would then run it unchecked.
    modulePreload: false,
    // Each script is a request, and one more turn of checking hashes.
    minChunkSize: 4096,
    minify: true,
    ...OLDEST_BROWSERS,
    publicPath: "/",
    metafile: true,
    // The bundler would put the font for maths into the sheet, which every first load waits for.
    external: ["*.woff2"],
    // A chunk is named for its bytes before the rewrite. The banner keeps it from matching a cached, unchecked chunk.
    banner: "// The page checks this script's hash.",
    jsx: { runtime: "automatic", importSource: "preact", development: false },
    ...overrides,
  });
  // The plugin runtime is a separate bundle, because a sandboxed frame cannot load the page's chunks.
  const runtime = await Bun.build({
    entrypoints: [join(root, "src/web/cards/plugin/runtime.ts")],
    target: "browser",
    minify: true,
    naming: `.${PLUGIN_RUNTIME}`,
  });
  // The bundler does not look into the manifest, which therefore names its icon with no hash.
  const icon = Object.assign(Bun.file(join(root, "src/web/app-icon.png")), { path: "./app-icon.png" });
  const font = Object.assign(Bun.file(Bun.resolveSync("temml/dist/Temml.woff2", root)), { path: "./Temml.woff2" });
  const built = new Map<string, PageFile>();
  for (const output of [...outputs, ...runtime.outputs, icon, font].toSorted((a, b) => a.path.localeCompare(b.path))) {
    // The page's own sheet holds every sheet once. The bundler also repeats them for each script that loads on demand.
    const entry = metafile?.outputs[output.path]?.entryPoint;
    if (output.path.endsWith(".css") && !entry?.endsWith("index.html")) continue;
    const path = output.path.replace(/^\.\//, "/").replace(/^\/index\.html$/, "/");
    built.set(path, { type: output.type, bytes: new Uint8Array(await output.arrayBuffer()) });
  }
  return checkedScripts(metafile?.outputs ?? {}, built);
}

/** Returns the page as the one file that `src/server/http/assets.ts` reads. */
export async function packPage(root: string): Promise<Blob> {
  const page = await bundlePage(root);
  const hasher = new Bun.CryptoHasher("sha256");
  for (const { bytes } of page.files.values()) hasher.update(bytes);
  const build = hasher.digest("hex");
  const head = `<meta name="ovvi-build" content="${build}">${page.head}</head>`;

  const contents: Uint8Array<ArrayBuffer>[] = [];
  let end = 0;
  function add(bytes: Uint8Array<ArrayBuffer>): [number, number] {
    contents.push(bytes);
    end += bytes.length;
    return [end - bytes.length, end];
  }
  const files: Record<string, PackedFile> = {};
  for (const [path, { type, bytes }] of page.files) {
    const body = path === "/" ? new TextDecoder().decode(bytes).replace("</head>", head) : bytes;
    const level = page.urgent.has(path) || path === "/" || path.endsWith(".css") ? HIGHEST_LEVEL : USUAL_LEVEL;
    files[path] = { type, br: add(brotliCompressSync(body, { params: { [constants.BROTLI_PARAM_QUALITY]: level } })) };
  }
  const listing = Buffer.from(JSON.stringify({ build, files }));
  return new Blob([String(listing.length).padStart(LENGTH_DIGITS), listing, ...contents]);
}
