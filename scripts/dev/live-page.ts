import { watch } from "node:fs";
import { Changes } from "../../src/async/changes.ts";
import { type Asset, type Assets, PLUGIN_RUNTIME } from "../../src/server/http/assets.ts";
import { bundlePage } from "../page.ts";
import type { BundledPage } from "../page-scripts.ts";

/** An editor's save is often several writes. */
export const SETTLE_MS = 15;

/** These libraries share nothing with the page and are most of the bundler's work, so each is bundled when it is asked for. */
const APART = /^(mermaid|temml|@codemirror\/legacy-modes\/mode\/[\w-]+)$/;
const LEAVE_APART: Bun.BunPlugin = {
  name: "leave apart",
  setup: (build) => void build.onResolve({ filter: APART }, ({ path }) => ({ path: `/${path}`, external: true })),
};

/** `live.ts` compares this with what its page shows. */
export interface News {
  /** A request that names the latest news waits for the next. */
  id?: string;
  /** It changes with everything but the sheet. */
  scripts: string;
  sheet?: string;
  /** Why the source does not build. The page then stays as it last built. */
  fault?: string;
}

/** Serves the page from source, and bundles it again at each edit. */
export class LivePage implements Assets {
  /** It never changes, because a page that reloads for a new build first waits for the person to stop typing. */
  readonly build = "source";
  private page: BundledPage = { files: new Map(), head: "", urgent: new Set() };
  private news: News = { scripts: "" };
  private readonly changes = new Changes();
  private bundled: Promise<void>;
  private isQueued = false;

  constructor(private readonly root: string) {
    this.bundled = this.bundle();
    watch(`${root}/src`, { recursive: true }, () => {
      if (!this.isQueued) this.bundled = this.bundled.then(() => Bun.sleep(SETTLE_MS)).then(() => this.bundle());
      this.isQueued = true;
    });
  }

  async get(address: string): Promise<Asset | undefined> {
    const [path = "", query = ""] = address.split("?");
    await this.bundled;
    if (APART.test(path.slice(1))) return script(Bun.resolveSync(path.slice(1), this.root));
    if (path === "/live.js") return script(`${import.meta.dir}/live.ts`);
    if (path === "/news") {
      if (query === this.news.id) await this.changes.next();
      return { type: "application/json", bytes: Buffer.from(JSON.stringify(this.news)) };
    }
    if (path !== "/") return this.page.files.get(path);
    const live = `<script type="module" src="/live.js?${this.news.scripts}"></script>`;
    const html = (this.text("/") || "<head></head>")
      .replace("<head>", `<head>${live}`)
      .replace("</head>", `${this.page.head}</head>`);
    return { type: "text/html", bytes: Buffer.from(html) };
  }

  private async bundle(): Promise<void> {
    this.isQueued = false;
    try {
      this.page = await bundlePage(this.root, { minify: false, plugins: [LEAVE_APART] });
      const sheet = this.page.files.keys().find((path) => path.endsWith(".css")) ?? "";
      // The page names its other files by their hashes.
      const rest = this.text("/").replace(sheet, "") + this.page.head + this.text(PLUGIN_RUNTIME);
      if (this.news.fault) console.log("The page builds again.");
      this.news = { scripts: String(Bun.hash(rest)), sheet };
    } catch (error) {
      const errors = error instanceof AggregateError ? error.errors.filter(({ level }) => level === "error") : [error];
      const fault = errors.map((each) => Bun.inspect(each)).join("\n");
      if (fault !== this.news.fault) console.error(fault);
      this.news = { ...this.news, fault };
    }
    this.news.id = crypto.randomUUID();
    this.changes.announce();
  }

  private text(path: string): string {
    return new TextDecoder().decode(this.page.files.get(path)?.bytes);
  }
}

async function script(entry: string): Promise<Asset> {
  const { outputs } = await Bun.build({ entrypoints: [entry] });
  return { type: "text/javascript", bytes: new Uint8Array(await (outputs[0] as Blob).arrayBuffer()) };
}
