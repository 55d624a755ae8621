// Takes the README's picture. It needs Chromium and tmux.
import { writeFileSync } from "node:fs";
import { answerRecord } from "../test/support/agent.ts";
import { Chromium } from "../test/support/browser.ts";
import { Home, ROOT } from "../test/support/home.ts";
import { hookedAgent } from "../test/support/hooked-agent.ts";
import { addHost } from "../test/support/machines.ts";
import { code, Repository } from "../test/support/repository.ts";
import { viaHost } from "../test/support/ssh.ts";
import { startTmux } from "../test/support/tmux.ts";
import { PLAN, RETRY, TASK } from "./shop.ts";

const REPORT = `Payments retried **every second**, so an outage brought all clients back at once. The delay now doubles, with jitter:

\`\`\`ts
const delay = policy.firstDelay * 2 ** (attempt - 1);
await sleep(delay * Math.random());
\`\`\`

All 48 tests pass. [The plan](plan.md) lists what is left.`;
const WARNING =
  "The fixtures in `db/old` still assume a fixed delay. They are not in git, so removing them cannot be undone.";

await using browser = new Chromium();
await using laptop = new Home();
const devbox = await viaHost(laptop);
const tmux = await startTmux(devbox);
await laptop.serve();
await addHost(laptop, "devbox", devbox);

function project(home: Home, name: string) {
  const repository = new Repository(home, name);
  repository.commit({ "main.ts": code(40), "plan.md": PLAN });
  return (branch: string, task: string, [added, removed]: number[], pane = {}) => {
    const folder = repository.worktree(branch);
    writeFileSync(`${folder}/main.ts`, code(40 - removed) + code(added, "new"));
    return hookedAgent(home, folder, task, pane);
  };
}
const [shop, api, site] = [project(devbox, "shop"), project(devbox, "api"), project(laptop, "site")];
const retries = await shop("feat/retries", TASK, [12, 3], tmux.inPane());
await shop("checkout", "Find the flaky checkout test", [6, 2]);
await (await api("fix/login", "Fix the login redirect loop", [31, 9])).finishes("The cookie lacked `Secure`.");
await api("rate-limit", "Rate limit the public API", [148, 20]);
await (await site("dark-mode", "Add a dark mode", [86, 14])).ovvi("--detach", "ask", "Should it follow the system?");

const calls = [
  { name: "Read", input: { file_path: "src/retry.ts" }, content: RETRY },
  { name: "Grep", input: { pattern: "retry(" }, content: "src/pay.ts" },
  { name: "Bash", input: { command: "npm test" }, content: "48 passed" },
];
for (const { name, input, content } of calls) {
  const record = (role: string, block: object) => ({
    ...answerRecord(""),
    type: role,
    message: { role, content: [block] },
  });
  retries.append(record("assistant", { type: "tool_use", id: name, name, input }));
  retries.append(record("user", { type: "tool_result", tool_use_id: name, content }));
}
retries.append(answerRecord(REPORT));
await retries.ovvi("open", "plan.md");
retries.asksToRun("rm -rf db/old", "Remove the old fixtures", WARNING);

const viewport = { width: 1200, height: 700 };
const page = await browser.window(laptop, { unused: true, viewport, deviceScaleFactor: 1.5, colorScheme: "dark" });
await page.locator(".agent-link").getByText(TASK).click();
await page.locator(".agent-tabs .change-count").waitFor();
await page.mouse.move(0, 699);
// The colours of the code come a moment later, and so do the buttons'.
await Bun.sleep(2000);
await page.screenshot({ path: `${ROOT}/docs/window.png` });
