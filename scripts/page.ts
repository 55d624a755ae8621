import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { type PackedFile, PLUGIN_RUNTIME } from "../src/server/http/assets.ts";

/** The two levels above this one save a twentieth, and add seconds to each build. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

/** The page and all that it loads, as the one file that `src/server/http/assets.ts` reads. */
export async function packPage(root: string): Promise<Blob> {
  const { outputs, metafile } = await Bun.build({
    entrypoints: [join(root, "src/web/index.html")],
    target: "browser",
    // Each viewer is fetched when it is first used.
    splitting: true,
    minify: true,
    publicPath: "/",
    metafile: true,
    jsx: { runtime: "automatic", importSource: "preact", development: false },
  });
  // A bundle apart, because a sandboxed frame cannot load the page's chunks.
  const runtime = await Bun.build({
    entrypoints: [join(root, "src/web/cards/plugin/runtime.ts")],
    target: "browser",
    minify: true,
    naming: `.${PLUGIN_RUNTIME}`,
  });
  // The bundler does not look into the manifest, which therefore names its icon with no hash.
  const icon = Object.assign(Bun.file(join(root, "src/web/app-icon.png")), { path: "./app-icon.png" });
  const sorted = [...outputs, ...runtime.outputs, icon].toSorted((a, b) => a.path.localeCompare(b.path));
  const plain = new Map(await Promise.all(sorted.map(async (output) => [output, await output.arrayBuffer()] as const)));
  const hasher = new Bun.CryptoHasher("sha256");
  for (const bytes of plain.values()) hasher.update(bytes);
  const build = hasher.digest("hex");
  const head = `<meta name="ovvi-build" content="${build}">${preloads(metafile?.outputs ?? {})}</head>`;

  const contents: Uint8Array<ArrayBuffer>[] = [];
  let end = 0;
  function add(bytes: Uint8Array<ArrayBuffer>): [number, number] {
    contents.push(bytes);
    end += bytes.length;
    return [end - bytes.length, end];
  }
  const files: Record<string, PackedFile> = {};
  for (const [output, bytes] of plain) {
    const path = output.path.replace(/^\.\//, "/").replace(/^\/index\.html$/, "/");
    const body = path === "/" ? new TextDecoder().decode(bytes).replace("</head>", head) : bytes;
    files[path] = { type: output.type, br: add(brotliCompressSync(body, BROTLI)) };
  }
  return new Blob([JSON.stringify({ build, files }), "\n", ...contents]);
}

/** Has the browser fetch the app along with the script that starts it, and not a round trip later. */
function preloads(chunks: Bun.BuildMetafile["outputs"]): string {
  const paths = new Set(Object.keys(chunks).filter((path) => chunks[path]?.entryPoint?.endsWith("web/main.tsx")));
  if (paths.size === 0) throw new Error("the page has no chunk for main.tsx");
  for (const path of paths) {
    for (const needed of chunks[path]?.imports ?? []) if (needed.kind === "import-statement") paths.add(needed.path);
  }
  return [...paths].map((path) => `<link rel="modulepreload" href="${path.slice(1)}">`).join("");
}
