import { readFileSync } from "node:fs";
import { parseConfig } from "../../src/config/parse.ts";
import { withKey } from "../../src/setup/toml.ts";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { Home } from "../../test/support/home.ts";
import { processes } from "../../test/support/process.ts";
import { Repository } from "../../test/support/repository.ts";
import { until } from "../../test/support/wait.ts";
import { untilPainted } from "./paint.ts";
import type { Report } from "./report.ts";
import { summarise } from "./timing.ts";

type Unit = (n: number) => string;

const PROSE: Unit = (n) => `Step ${n} has **strong** words and \`code\`, among plainer ones.\n\n`;
const SHAPES: Record<string, Unit> = {
  headings: (n) => `## Heading ${n}\n\n`,
  "identical headings": () => "## The same one\n\n",
  links: (n) => `[link ${n}](https://example.org/${n})\n`,
  "reference links": (n) => `[link ${n}]\n\n[link ${n}]: https://example.org\n\n`,
  "list items": (n) => `- The item ${n}\n`,
  "table rows": (n) => (n === 0 ? "| Name | Time |\n|-|-|\n" : `| build ${n} | 3 s |\n`),
  "code blocks": (n) => `\`\`\`ts\nrun(${n});\n\`\`\`\n\n`,
};

function filled(length: number, unit: Unit): string {
  let text = "";
  for (let n = 0; text.length < length; n++) text += unit(n);
  return text;
}

/** The median time of each of two inputs, which take turns. */
async function inTurns<Input>(
  turns: number,
  time: (input: Input) => number | Promise<number>,
  one: Input,
  other: Input,
): Promise<[number, number]> {
  const [ones, others]: [number[], number[]] = [[], []];
  for (let turn = 0; turn < turns; turn++) {
    ones.push(await time(one));
    others.push(await time(other));
  }
  return [summarise(ones).median, summarise(others).median];
}

async function tomlGrowth(report: Report): Promise<void> {
  const works: Record<string, (lines: number) => unknown> = {
    "a config's error": (lines) => parseConfig(Buffer.from(`${"#\n".repeat(lines)}wrong = 1\n`), "config.toml"),
    "a key set after a list": (lines) => withKey(`a = [\n${"1,\n".repeat(lines)}]\n`, ["b", "c"], 1),
  };
  for (const [name, work] of Object.entries(works)) {
    const time = (lines: number): number => {
      const start = performance.now();
      try {
        work(lines);
      } catch (error) {
        if (!String(error).includes(`line ${lines + 1}: wrong`)) throw error;
      }
      return performance.now() - start;
    };
    report.ratio(`${name}, 32,000 lines against 4,000`, ...(await inTurns(9, time, 32_000, 4000)), 16);
  }
}

/** Opens a card in herdr, goes to its end, and narrows its terminal. Gives its process's peak, in MB. */
async function peakOf(home: Home, subject: string[]): Promise<number> {
  const herdr = await home.herdr();
  const { pane } = (await home.ovvi(["open", ...subject, "--json"], herdr.inPane())).json;
  const screen = async (): Promise<string> =>
    (await herdr.call("pane.read", { pane_id: pane, source: "visible" })).read.text;
  await until(async () => /\b0% +q closes/.test(await screen()));
  await herdr.call("pane.send_text", { pane_id: pane, text: "G" });
  await until(async () => /100% +q closes/.test(await screen()));
  const proc = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const card = processes().findLast(
    ({ pid, command }) => command.endsWith(" draw-card") && proc(pid, "environ").includes(home.path),
  );
  if (!card) throw new Error("no process draws the card");
  for (const columns of [60, 45, 30]) {
    await home.run(["stty", "-F", `/proc/${card.pid}/fd/0`, "cols", String(columns)]);
    await until(async () => /.*q closes/.exec(await screen())?.[0].length === columns - 1, `${columns} columns`);
  }
  return Number(/VmHWM:\s+(\d+)/.exec(proc(card.pid, "status"))?.[1]) / 1024;
}

async function terminalGrowth(report: Report): Promise<void> {
  if (process.platform !== "linux") return report.tell("a card's memory", "measured only on Linux");
  const file = (name: string, unit: Unit) => (home: Home) => [home.write(name, filled(4e6, unit))];
  const subjects: Record<string, (home: Home) => string[]> = {
    Markdown: file("a.md", (n) => `## Part ${n}\n\n${PROSE(n)}- One\n\n| a |\n|-|\n| b |\n\n`),
    "one Markdown list": file("a.md", (n) => `- **${n}**\n`),
    "plain text": file("a.txt", (n) => `${n % 10}\n`),
    "a patch": (home) => {
      const files = Array.from({ length: 8 }, (_, n) => [`${n}.txt`, filled(440_000, (line) => `line ${line}\n`)]);
      return ["git", home.at("work"), new Repository(home, "work").commit(Object.fromEntries(files))];
    },
  };
  for (const [name, subject] of Object.entries(subjects)) {
    await using home = new Home();
    await home.serve();
    report.atMost(
      `4 MB of ${name} in herdr, scrolled and resized, peak`,
      await peakOf(home, subject(home)),
      200,
      " MB",
    );
  }
}

async function pageGrowth(report: Report): Promise<void> {
  if (!hasChromium) return report.tell("Markdown in the page", "measured only where there is a Chromium");
  await using browser = new Chromium();
  await using home = new Home();
  await home.serve();
  const page = await browser.window(home);
  const time = async (unit: Unit): Promise<number> => {
    const path = home.write("a.md", `${filled(120_000, unit)}\n# The end\n`);
    const ended = `document.querySelector("article > :last-child > h1")?.textContent === "The end"`;
    const ms = await untilPainted(page, ended, () => home.ovvi(["open", path]));
    // A click would not count, on a button that has only just come under the pointer.
    await page.getByRole("button", { name: "Close" }).press("Enter");
    await page.locator(".explorer").waitFor({ state: "detached" });
    return ms;
  };
  // The first one loads the viewer.
  await time(PROSE);
  for (const [name, unit] of Object.entries(SHAPES))
    report.ratio(`120 KB of ${name} against prose, drawn to the end`, ...(await inTurns(3, time, unit, PROSE)), 3);
}

export async function growth(report: Report): Promise<void> {
  await tomlGrowth(report);
  await terminalGrowth(report);
  await pageGrowth(report);
}
