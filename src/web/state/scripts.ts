import { Changes } from "../../async/changes.ts";
import type { ListenerLink } from "./link.ts";

type Hashed = [path: string, integrity: string];

/** For each script that is loaded on demand, it lists that script and all that the script imports. */
type Needs = Record<string, Hashed[] | undefined>;

/**
 * Defines `importChecked`, which the build puts in place of every lazy `import()`. A script can read the credential, so
 * it runs only if it has the hash that the page came with. It is fetched only while the link is open, because the browser
 * would keep a connection to another program on the port, and send later requests over it.
 */
export function checkScripts(link: ListenerLink): void {
  const index: { own: Needs; others: Hashed } = JSON.parse(document.getElementById("script-hashes")?.textContent ?? "");
  const changes = new Changes();
  link.state.subscribe(() => changes.announce());
  const modules = new Map<string, Promise<unknown>>();
  let others: Promise<Needs> | undefined;

  async function whenOpen<Result>(request: () => Promise<Result>): Promise<Result> {
    while (link.state.peek() !== "open") await changes.next();
    return request();
  }

  function readOthers(): Promise<Needs> {
    const [path, integrity] = index.others;
    others ??= whenOpen(async () => (await fetch(path, { integrity })).json()).catch((error: unknown) => {
      others = undefined;
      throw error;
    });
    return others;
  }

  async function load(path: string): Promise<unknown> {
    const needs = index.own[path] ?? (await readOthers())[path];
    if (!needs) throw new Error(`${path} is not one of the window's scripts`);
    await whenOpen(() => Promise.all(needs.map(preload)));
    return import(path);
  }

  function importChecked(path: string): Promise<unknown> {
    const module = modules.get(path) ?? load(path);
    modules.set(path, module);
    module.catch(() => modules.delete(path));
    return module;
  }
  Object.assign(globalThis, { importChecked });
}

/** An import takes no hash, but it uses a module that has been preloaded with one. */
function preload([href, integrity]: Hashed): Promise<unknown> {
  const element = Object.assign(document.createElement("link"), { rel: "modulepreload", href, integrity });
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error(`the window's script ${href} did not arrive intact`));
    document.head.append(element);
  }).finally(() => element.remove());
}
