import { type Home, OVVI } from "../../test/support/home.ts";
import { Repository } from "../../test/support/repository.ts";
import { until } from "../../test/support/wait.ts";
import { ARROW_LEFT, ENTER, type WebDriver } from "./webdriver.ts";

const KEEP_FAULTS = `window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective + " " + event.blockedURI));`;

function writeSubjects(home: Home): void {
  home.write("plan.md", "# The plan\n\n```ts\nconst steps = 3;\n```\n");
  home.write("notes.txt", "plain words\n");
  home.write("rows.csv", "name,count\npears,7\n");
  home.write("report.html", "<p>A report</p>");
  const repository = new Repository(home);
  repository.commit({ "a.ts": "const before = 1;\n" });
  repository.write({ "a.ts": "const after = 2;\n" });
  const ovvi = { id: "hello", name: "hello", icon: "star", api: 1, entry: "main.js" };
  home.write(".config/ovvi/plugins/hello/package.json", JSON.stringify({ version: "1.0.0", ovvi }));
  const plugin = 'export default (ovvi) => { document.body.append("A plugin"); ovvi.card.ready(); };';
  home.write(".config/ovvi/plugins/hello/main.js", plugin);
}

/** What a person does in the window, step by step. */
export async function tour(home: Home, browser: WebDriver): Promise<Record<string, () => Promise<unknown>>> {
  writeSubjects(home);
  const headers = { "Content-Type": "text/html" };
  const site = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("<p>A site</p>", { headers }) });
  home.defer(() => site.stop(true));
  const herdr = await home.herdr();
  await home.serve();
  const ovvi = (...words: string[]) => home.ovvi([...words, "--json"], herdr.inPane());

  /** `check` gets the card's selector. */
  const card = (words: string[], check: (card: string) => Promise<unknown>) => async () => {
    const { pane } = (await ovvi("open", ...words)).json;
    await check(`[data-pane="${pane}"]`);
    await herdr.call("pane.close", { pane_id: pane });
    await until(() => browser.run(`return !document.querySelector('[data-pane="${pane}"]')`), "the card to close");
  };

  return {
    async pairs() {
      await browser.go((await ovvi("window", "--print")).json.url);
      await browser.click(".sidebar button", "Home");
      await browser.click('[data-tab="w1:t1"]');
      await browser.run(KEEP_FAULTS);
    },
    async "types in a terminal"() {
      await browser.find(".xterm-rows");
      await browser.click(".xterm-view");
      await browser.type(`echo typed | tee typed${ENTER}head -n 1 > arrow${ENTER}a${ARROW_LEFT}b${ENTER}`);
      await until(() => home.read("typed") === "typed\n" && home.read("arrow") === "a\x1b[Db\n", "the keys");
      await browser.find(".xterm-rows", "tee typed");
    },
    async "answers a question"() {
      const asked = home.spawn([OVVI, "ask", "Which name?", "--text"], herdr.inPane());
      await browser.click(".question textarea");
      await browser.type(`pears${ENTER}`);
      await until(() => asked.stdout === "pears\n", "the answer");
    },
    "shows Markdown": card(["plan.md"], (card) => browser.find(`${card} h1`, "The plan")),
    "shows a table": card(["rows.csv"], (card) => browser.find(`${card} td`, "pears")),
    "shows a text file": card(["notes.txt"], (card) => browser.find(`${card} .cm-content`, "plain words")),
    "shows a diff": card(["git", "repo"], (card) => browser.find(card, "const after = 2;")),
    "shows an HTML file": card(["browser", "report.html"], (card) => browser.findInFrame(`${card} iframe`, "A report")),
    "shows a site": card([site.url.href], (card) => browser.findInFrame(`${card} iframe`, "A site")),
    "runs a plugin": card(["hello"], async (card) => {
      // The button ignores a click that comes as soon as it appears.
      await until(async () => {
        if (await browser.run(`return document.querySelector('${card} iframe') !== null`)) return true;
        await browser.click(`${card} button`, "Trust");
      }, "the plugin's frame");
      await browser.findInFrame(`${card} iframe`, "A plugin");
    }),
    async "goes back"() {
      await browser.click('[aria-label="More"]');
      await browser.click(".window-menu button", "Plugins");
      await browser.click(".drawer > header > .icon-button");
      await browser.run("history.back()");
      await browser.find('[aria-label="Home"][data-region]');
    },
    async "throws nothing"() {
      const faults = await browser.run<string[]>("return faults");
      if (faults.length > 0) throw new Error(faults.join("; "));
    },
  };
}
