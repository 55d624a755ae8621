import type { Page } from "playwright-core";
import { fakeAgent } from "../../test/support/agent.ts";
import { Chromium } from "../../test/support/browser.ts";
import { Home, OVVI } from "../../test/support/home.ts";
import { untilPainted } from "./paint.ts";
import { type Report, round } from "./report.ts";
import { program, race } from "./timing.ts";

const LARGE_BYTES = 50_000_000;
const ANSWER = "A paragraph with **weight**, some `code` and a few more words to fill its line.\n\n".repeat(12);

/** From the start of `act` until the last entry is painted with `text`. */
function untilShown(page: Page, text: string, act: () => unknown): Promise<number> {
  const last = `document.querySelector(".chat [data-kind]:last-child")?.textContent.trim()`;
  return untilPainted(page, `${last} === ${JSON.stringify(text)}`, act);
}

export async function chat(report: Report): Promise<void> {
  for (const watched of [true, false]) await measure(report, watched);
}

async function measure(report: Report, watched: boolean): Promise<void> {
  await using browser = new Chromium();
  await using home = new Home();
  const herdr = await home.herdr();
  if (!watched) home.env.OVVI_FILE_WATCH = "0";
  await home.serve();
  const agent = await fakeAgent(home, herdr);
  const page = await browser.window(home, { bypassCSP: true });
  await page.getByText("No messages yet").waitFor();
  const view = (name: string): unknown => program(home, [OVVI, "view", agent.pane, name], herdr.inPane().env)();

  let appended = 0;
  function append(): Promise<number> {
    const text = `answer ${++appended}`;
    return untilShown(page, text, () => agent.append(agent.answer(text)));
  }
  async function measureAppends(name: string): Promise<void> {
    const { median, p95 } = (await race({ append }, 30)).append;
    report.atMost(`${name}, p95`, p95, 300, " ms", `median ${round(median)} ms`);
  }
  async function toTerminal(): Promise<void> {
    await view("tui");
    await page.locator(".chat").waitFor({ state: "detached" });
  }
  if (!watched) return await measureAppends("with no file watch, an appended record, to painted");
  await measureAppends("an appended record, to painted");

  await toTerminal();
  while (Bun.file(agent.transcript).size < LARGE_BYTES)
    agent.append(...Array.from({ length: 500 }, () => [agent.prompt("Go on."), agent.answer(ANSWER)]).flat());
  agent.append(agent.answer("the latest"));
  const opened = await untilShown(page, "the latest", () => view("chat"));
  report.atMost("a transcript of 50 MB, from ovvi view to its latest turns painted", opened, 1000, " ms");
  await measureAppends("a record appended to it");
}
