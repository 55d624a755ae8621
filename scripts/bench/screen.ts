import type { BrowserContext } from "playwright-core";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { Home } from "../../test/support/home.ts";
import { hasTmux, startTmux } from "../../test/support/tmux.ts";
import { drawn } from "./paint.ts";
import type { Report } from "./report.ts";
import { race, type Trial } from "./timing.ts";
import { hasTtyd, startTtyd } from "./ttyd.ts";

const ROUNDS = 15;
const LAST_LINE = "line 20 of 20";
const PROGRAM = `for n in $(seq 20); do printf '\\033[32mline %s of 20\\033[0m and some plain words\\n' $n; done; exec cat`;

/** Both pages have wired their keys to xterm.js before it draws any text. */
const READY = drawn(`document.querySelector(".xterm-rows")?.textContent.includes("${LAST_LINE}")`);

/** From the start of a navigation to a terminal that takes keys, beside ttyd. */
export async function screen(report: Report): Promise<void> {
  if (!hasChromium || !hasTtyd || !hasTmux)
    return report.tell("a terminal in a new page", "needs Chromium, ttyd and tmux");
  await using browser = new Chromium();
  for (const session of ["herdr", "tmux"]) {
    await using home = new Home();
    const script = home.write("lines.sh", PROGRAM);
    if (session === "tmux") await startTmux(home, { command: `sh ${script}` });
    else await (await home.herdr()).call("pane.send_text", { pane_id: "w1:p1", text: `clear; sh ${script}\n` });
    await home.serve();
    await compare(report, session, browser, home, await startTtyd(home, ["sh", script]));
  }
}

async function compare(report: Report, session: string, browser: Chromium, home: Home, ttyd: string): Promise<void> {
  const profile = async (): Promise<BrowserContext> => (await browser.page(home)).context();
  const pairing = async (): Promise<string> => (await home.ovvi(["window", "--print", "--json"])).json.url;
  const [used, paired] = [await profile(), await pairing()];
  await visit(used, paired);
  const cases = {
    "a new profile": { address: pairing, context: undefined },
    "a new tab": { address: async () => new URL(paired).origin, context: used },
  };
  for (const [name, { address, context }] of Object.entries(cases)) {
    const trial =
      (addressOf: () => Promise<string>): Trial =>
      async () => {
        const [url, own] = [await addressOf(), context ?? (await profile())];
        const ms = await visit(own, url);
        if (!context) await own.close();
        return ms;
      };
    const times = await race({ ovvi: trial(address), ttyd: trial(async () => ttyd) }, ROUNDS);
    report.ratio(`${session}, ${name}, until it takes keys, against ttyd`, times.ovvi.median, times.ttyd.median, 1);
  }
}

async function visit(context: BrowserContext, url: string): Promise<number> {
  const page = await context.newPage();
  await page.addInitScript(`globalThis.ready = ${READY}.then((time) => time - performance.timeOrigin)`);
  await page.goto(url, { waitUntil: "commit" });
  const ms = await page.evaluate<number>("ready");
  await page.close();
  return ms;
}
