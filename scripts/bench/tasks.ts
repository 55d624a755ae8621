import "../../test/support/release.ts";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { Home, OVVI } from "../../test/support/home.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { descendantsOf } from "../../test/support/process.ts";
import { code } from "../../test/support/repository.ts";
import { prepareForTasks } from "../../test/support/tasks.ts";
import { hasTmux } from "../../test/support/tmux.ts";
import { until } from "../../test/support/wait.ts";
import { type Report, round } from "./report.ts";
import { info, program, race, summarise } from "./timing.ts";

const CONVERSATIONS = 2000;
const CONVERSATION_BYTES = 2 ** 30 / CONVERSATIONS;

export async function tasks(report: Report): Promise<void> {
  if (!hasChromium || !hasTmux) return report.tell("a new task", "measured only with Chromium and tmux");
  await using browser = new Chromium();
  await using home = new Home();
  home.env.SHELL = Bun.which("bash") ?? "/bin/sh";
  const { shop, tmux } = prepareForTasks(home);
  shop.commit(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`src/${n % 30}/${n}.ts`, code(50, `${n}`)])));
  await home.serve();
  const page = await browser.window(home, { unused: true });
  let count = 0;
  async function untilLaunched(action: () => Promise<unknown>): Promise<number> {
    rmSync(home.at("launched"), { recursive: true, force: true });
    mkdirSync(home.at("launched"));
    const start = performance.now();
    const done = action();
    while (readdirSync(home.at("launched")).length === 0) await Bun.sleep(2);
    const ms = performance.now() - start;
    await done;
    return ms;
  }
  async function fromWindow(): Promise<number> {
    await page.getByRole("button", { name: "New task" }).press("Enter");
    const prompt = page.locator(".task-screen textarea");
    await prompt.fill(`Task ${++count}`);
    if (count === 1) await page.getByRole("textbox", { name: "Folder" }).fill("~/shop");
    await page.getByRole("option", { name: "main" }).waitFor({ state: "attached" });
    await page.getByRole("option", { name: "claude" }).waitFor({ state: "attached" });
    await prompt.focus();
    const ms = await untilLaunched(() => page.keyboard.press("Enter"));
    await page.locator(".agent-tabs").waitFor();
    return ms;
  }
  function byHand(): Promise<number> {
    const folder = home.at(`by-hand/${++count}`);
    const script = `git -C shop worktree add -q -b hand-${count} ${folder} && cd ${folder} && exec $SHELL -lic claude`;
    return untilLaunched(async () => home.spawn(["/bin/sh", "-c", script]));
  }
  // The person's profile would put the agent on the PATH.
  home.write(".bash_profile", `PATH=${home.env.PATH}`);
  const first = await fromWindow();
  const { window, alone } = await race({ window: fromWindow, alone: byHand }, 10);
  const detail = (ms: number): string => `${round(ms)} ms against ${round(alone.median)} ms`;
  report.atMost(
    "from Enter to the agent's process, beyond git and the shell",
    window.median - alone.median,
    500,
    " ms",
    detail(window.median),
  );
  report.atMost("the same for the first task, which starts tmux", first - alone.median, 500, " ms", detail(first));
  await tmux("kill-server");
}

/** Fills a home with conversations of Claude Code and Codex, made of the records that the real ones wrote. */
function fillWithConversations(home: Home): void {
  const recorded = (name: string): string[] =>
    readFileSync(`${import.meta.dir}/../../test/agents/fixtures/${name}.jsonl`, "utf8").split(/(?<=\n)/);
  const [claude, codex] = [recorded("claude"), recorded("codex")];
  for (let n = 0; n < CONVERSATIONS; n++) {
    const [id, lines] = [crypto.randomUUID(), n % 2 ? claude : codex];
    const again = lines.slice(1).join("");
    const rare = JSON.stringify({ type: "assistant", uuid: id, message: { content: `It was the zebra${n}x.` } });
    const text = `${lines[0]}${again.repeat(Math.round(CONVERSATION_BYTES / Buffer.byteLength(again)))}${n % 2 ? `${rare}\n` : ""}`;
    home.write(
      n % 2 ? `.claude/projects/p${n % 40}/${id}.jsonl` : `.codex/sessions/2027/01/${n % 28}/rollout-x-${id}.jsonl`,
      text,
    );
  }
}

function megabytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  try {
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

export async function ended(report: Report): Promise<void> {
  if (!hasChromium || process.platform !== "linux")
    return report.tell("ended conversations", "measured only on Linux, with Chromium");
  await using home = new Home();
  fillWithConversations(home);
  await home.run(["sync"]);
  report.tell("transcripts", (await home.run(["du", "-shc", ".claude", ".codex"])).stdout.split("\n").at(-2) ?? "");
  const listener = await home.serve();
  {
    await using browser = new Chromium();
    const page = await browser.window(home, { unused: true });
    const lists = [];
    for (let n = 0; n < 11; n++) {
      await page.getByRole("button", { name: "Home" }).press("Enter");
      await page.locator(".home").waitFor();
      lists.push(
        await page.evaluate<number>(`new Promise((resolve) => {
          const start = performance.now();
          const look = () => requestAnimationFrame(document.querySelectorAll(".ended li").length < 50 ? look : () => resolve(performance.now() - start));
          document.querySelector(".to-ended").click();
          look();
        })`),
      );
    }
    report.atMost("the list, from the click to 50 rows", summarise(lists).median, 300, " ms");
    report.atMost("the same the first time", lists[0] ?? 0, 300, " ms");
  }

  const { api } = await PairedWindow.open(home);
  const search = (find: string) =>
    Array.fromAsync(api.ended.list({ machine: "local", find, limit: 51 }, new AbortController().signal));
  const cases = {
    "a word in one conversation": ["zebra7x", 1],
    "a word in each record's own fields": ["timestamp", 0],
    "a common word and a rare one": ["the zebra7x", 1],
  } as const;
  for (const [name, [word, hits]] of Object.entries(cases)) {
    async function ours(): Promise<number> {
      const start = performance.now();
      if ((await search(word)).length !== hits) throw new Error(`${word} was not found ${hits} times`);
      return performance.now() - start;
    }
    // Into /dev/null, grep would stop at its first match.
    const grep = program(home, ["sh", "-c", `grep -r '${word}' .claude .codex | wc -c`]);
    const times = await race({ ours, grep }, 5);
    report.ratio(`a search for ${name}, against grep -r`, times.ours.median, times.grep.median, 3);
  }

  const readers = () =>
    descendantsOf(listener.pid).filter(
      ({ command }) => command.includes(" conversations {") && !command.includes("ovvi-tie"),
    );
  const [quiet, before] = [(await race({ call: info(home) }, 30)).call, megabytes(listener.pid, "VmRSS")];
  const peaks = { listener: 0, reader: 0 };
  const calls = [];
  for (const word of ["zebra7x", "timestamp"]) {
    let isOver = false;
    const searching = search(word).finally(() => {
      isOver = true;
    });
    const { pid } = await until(() => readers()[0], "the search's process");
    while (!isOver) {
      peaks.reader = Math.max(peaks.reader, megabytes(pid, "VmHWM"));
      peaks.listener = Math.max(peaks.listener, megabytes(listener.pid, "VmRSS"));
      calls.push(await info(home)());
    }
    await searching;
  }
  const idle = home.spawn([OVVI, "status", "--watch"]);
  await until(() => idle.stdout, "a client that only waits");
  const unloaded = megabytes(idle.pid, "VmHWM");
  report.ratio("a call during a search, against one before", summarise(calls).median, quiet.median, 2);
  report.atMost("the listener's growth", Math.max(0, peaks.listener - before), 50, " MB");
  report.atMost(
    "the search's own process, beyond an ovvi that only waits",
    peaks.reader - unloaded,
    50,
    " MB",
    `${round(peaks.reader)} MB in all`,
  );
}
