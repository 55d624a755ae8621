export interface PageFile {
  type: string;
  bytes: Uint8Array;
}

export interface BundledPage {
  files: Map<string, PageFile>;
  head: string;
  /** The scripts that a push's link needs before its item is drawn. */
  urgent: Set<string>;
}

type Chunks = Bun.BuildMetafile["outputs"];

const ITEM_SCRIPTS = /web\/(text\/markdown|review\/document|pending\/diff-parts)\.tsx?$/;
const LAZY_IMPORT = /\bimport\("(\/chunk-\w+\.js)"\)/g;

/**
 * Routes every lazy import, a library's too, through `src/web/state/scripts.ts`, and makes the lists of hashes which
 * that file checks. Returns the page's files with those changes, and the markup to add to the page's head.
 */
export function checkedScripts(chunks: Chunks, built: ReadonlyMap<string, PageFile>): BundledPage {
  const main = Object.keys(chunks).find((path) => chunks[path]?.entryPoint?.endsWith("web/main.tsx"));
  if (!main) throw new Error("the page has no chunk for main.tsx");
  const eager = loadedWith(chunks, main.slice(1));
  const files = new Map(built);
  const lazy = new Set<string>();
  for (const [path, { type, bytes }] of built) {
    if (!path.endsWith(".js")) continue;
    const text = new TextDecoder().decode(bytes).replace(LAZY_IMPORT, (whole, target: string) => {
      if (target === main.slice(1)) return whole;
      lazy.add(target);
      return `globalThis.importChecked("${target}")`;
    });
    files.set(path, { type, bytes: Buffer.from(text) });
  }

  const hashOf = (path: string): string => `sha256-${Bun.SHA256.hash(files.get(path)?.bytes ?? "", "base64")}`;
  function listOf(targets: string[]): object {
    const needs = (target: string): string[] => [...loadedWith(chunks, target)].filter((path) => !eager.has(path));
    return Object.fromEntries(targets.map((target) => [target, needs(target).map((path) => [path, hashOf(path)])]));
  }
  // Libraries' languages and diagrams are listed apart, since their hashes would add a tenth to a phone's first load.
  const isOwn = (target: string): boolean => chunks[`.${target}`]?.entryPoint?.includes("src/web/") ?? false;
  const others = Buffer.from(JSON.stringify(listOf([...lazy].filter((target) => !isOwn(target)))));
  const address = `/hashes-${Bun.SHA256.hash(others, "hex").slice(0, 8)}.json`;
  files.set(address, { type: "application/json", bytes: others });
  const index = JSON.stringify({ own: listOf([...lazy].filter(isOwn)), others: [address, hashOf(address)] });
  // The browser fetches the app along with the script that starts it, and not a round trip later.
  const preloads = [...eager].map((path) => `<link rel="modulepreload" href="${path}">`).join("");
  const drawsItem = (path: string): boolean => ITEM_SCRIPTS.test(chunks[`.${path}`]?.entryPoint ?? "");
  const urgent = new Set([...eager, ...[...lazy].filter(drawsItem).flatMap((path) => [...loadedWith(chunks, path)])]);
  return { files, urgent, head: `${preloads}<script id="script-hashes" type="application/json">${index}</script>` };
}

/** Returns the chunk's static imports, direct or not, in the order that they run, and then the chunk itself. */
function loadedWith(chunks: Chunks, path: string, importers: string[] = [], found = new Set<string>()): Set<string> {
  if (importers.includes(path)) throw new Error(`${path} imports itself, so it would be fetched before it is checked`);
  if (found.has(path)) return found;
  for (const { kind, path: needed } of chunks[`.${path}`]?.imports ?? [])
    if (kind === "import-statement") loadedWith(chunks, needed.slice(1), [...importers, path], found);
  return found.add(path);
}
