import { Changes } from "../../async/changes.ts";
import type { ListenerLink } from "./link.ts";

type Hashed = [path: string, integrity: string];

/** Maps each lazy script to the scripts that it needs, each before its importers, and then to the script itself. */
type Needs = Record<string, Hashed[] | undefined>;

/**
 * Defines `importChecked`, which the build puts in place of every lazy `import()`. A script can read the credential, so
 * it runs only if it has the hash that the page came with. Once the page has started, it is fetched only while the
 * link is open, because the browser would keep a connection to another program on the port, and use it again.
 */
export function checkScripts(link: ListenerLink): void {
  const index: { own: Needs; others: Hashed } = JSON.parse(document.getElementById("script-hashes")?.textContent ?? "");
  const changes = new Changes();
  let linkChanges = 0;
  link.state.subscribe(() => {
    linkChanges++;
    changes.announce();
  });
  const ran = new Set<string>();
  let others: Promise<Needs> | undefined;

  /** A request that fails because the listener has gone is made again once it is back. */
  async function whenOpen<Result>(request: () => Promise<Result>): Promise<Result> {
    // What the page asks for as it starts goes to whoever has just sent the page, so it need not wait for the link.
    if (link.state.peek() === "starting") {
      try {
        return await request();
      } catch {
        // The request is made again below.
      }
    }
    for (;;) {
      while (link.state.peek() !== "open") await changes.next();
      const before = linkChanges;
      try {
        return await request();
      } catch (error) {
        const isThere = await link.call("window.ping", {}).then(
          () => true,
          () => false,
        );
        if (isThere && linkChanges === before) throw error;
      }
    }
  }

  function readOthers(): Promise<Needs> {
    const [path, integrity] = index.others;
    others ??= whenOpen(async () => (await fetch(path, { integrity })).json()).catch((error: unknown) => {
      others = undefined;
      throw error;
    });
    return others;
  }

  async function importChecked(path: string): Promise<unknown> {
    const needs = index.own[path] ?? (await readOthers())[path];
    if (!needs) throw new Error(`${path} is not one of the window's scripts`);
    const missing = needs.filter(([each]) => !ran.has(each));
    // Scripts run one at a time, so this fetches the later ones into the browser's cache in the same round trip.
    const cached = missing.map(
      ([each], at) => at > 0 && whenOpen(async () => (await fetch(each)).blob()).catch(() => {}),
    );
    for (const [at, script] of missing.entries()) {
      await cached[at];
      await whenOpen(() => runScript(script));
      ran.add(script[0]);
    }
    return import(path);
  }
  Object.assign(globalThis, { importChecked });
}

/**
 * Runs a script with its hash checked. `import()` takes no hash, but it does not fetch a script that has already run. A
 * `modulepreload` link would not do, because WebKit ignores its hash.
 */
function runScript([src, integrity]: Hashed): Promise<unknown> {
  const element = Object.assign(document.createElement("script"), { type: "module", src, integrity });
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error(`the window's script ${src} could not be loaded`));
    document.head.append(element);
  }).finally(() => element.remove());
}
