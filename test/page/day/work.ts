import { expect } from "bun:test";
import { existsSync } from "node:fs";
import type { Page } from "playwright-core";
import { invite } from "../../support/paired-window.ts";
import { isAlive, processes } from "../../support/process.ts";
import { until } from "../../support/wait.ts";
import { type Day, serveInstalled } from "./day.ts";

const PROMPTS = [
  "Back off\n\n$ sed -i.old s/1/300/ retry.ts && rm retry.ts.old && git commit -qam Retry",
  "Run the tests\n\n? echo 12 pass | tee report",
  "Pick a database",
];

export async function startThreeTasks(day: Day) {
  for (const prompt of PROMPTS) await day.start({ prompt, worktree: {} });
  await day.agent("back-off", { state: "done", text: "Did: Back off" });
  await day.agent("run-tests", { state: "needs_you" });
  await day.agent("pick-database", { state: "done" });
  expect(day.devbox.list("worktrees/shop")).toEqual(["back-off", "pick-database", "run-tests"]);
  expect(new Set(day.window.world.agents.map(({ pane }) => pane.pane)).size).toBe(3);
  expect(day.shop.git("diff", "--stat", "main", "back-off")).toContain("retry.ts");
}

export async function allowCommand(day: Day) {
  const { id, payload } = await day.item("run-tests", "permission");
  expect(JSON.stringify(payload)).toContain("echo 12 pass | tee report");
  await until(() => day.laptop.read("notified").includes("echo 12 pass"), "the notification");
  expect(day.devbox.read("worktrees/shop/run-tests/report")).toBe("");
  await day.window.api.pending.answer({ id, answer: { behavior: "allow" } });
  await day.agent("run-tests", { state: "done", text: "12 pass" });
  expect(day.devbox.read("worktrees/shop/run-tests/report")).toBe("12 pass\n");
}

export async function replyToAgentInBareTerminal(day: Day) {
  const { devbox, shop } = day;
  const prompt = "Tidy up\n\n$ until [ -e ~/tidied ]; do sleep 0.05; done";
  const launch = { cwd: shop.root, env: devbox.env, terminal: { data() {} } };
  const claude = Bun.spawn([devbox.at(".local/bin/claude"), prompt], launch);
  devbox.defer(() => claude.kill());
  expect((await day.agent("main", { state: "working", channel: { kind: "mod" } })).pane).toBeUndefined();
  await day.send("main", "Keep the old names");
  const isHandedOver = async () => (await day.agent("main", { state: "working" })).messages[0].state === "handed_over";
  await until(isHandedOver, "the working agent to have the message");
  devbox.write("tidied", "");
  await day.agent("main", { state: "done", text: "Did: Keep the old names" });
}

export async function answerFromPhoneWhileFrozen(day: Day, phone: Page) {
  const { laptop, devbox } = day;
  await day.send("pick-database", "$ ovvi ask 'Which database?' --choice SQLite --choice Postgres");
  await day.item("pick-database", "question");
  const alwaysOn = await serveInstalled(devbox);
  const { port, code } = await invite(devbox, { device: "phone" });
  {
    using _ = freeze(laptop.listener.pid);
    await phone.goto(`http://127.0.0.1:${port}/#code=${code}`);
    const row = phone.locator(".home-row", { hasText: "Pick a database" });
    await row.getByRole("button", { name: "Postgres" }).tap();
    await row.getByText("done", { exact: true }).waitFor();
    expect(day.window.world.pending).toHaveLength(1);
  }
  await day.agent("pick-database", { state: "done", text: "Postgres" });
  await until(() => day.window.world.pending.length === 0, "the laptop to see that it was answered");
  await phone.close();
  await alwaysOn.stop();
}

/** Stops a listener and its ssh. Their descendants run on, since here the host's sshd is one of them. */
function freeze(listener: number) {
  const ssh = processes().filter(({ parent, command }) => parent === listener && /^\S*ssh /.test(command));
  expect(ssh).toHaveLength(1);
  function signal(name: string) {
    for (const pid of [listener, ssh[0].pid]) process.kill(pid, name);
  }
  signal("SIGSTOP");
  return { [Symbol.dispose]: () => signal("SIGCONT") };
}

export async function archiveAndResume(day: Day) {
  const { devbox, machine, shop } = day;
  const { api, world } = day.window;
  const { id: agent, folder } = await day.agent("back-off");
  const sessions = devbox.list(".claude/sessions").map((name) => JSON.parse(devbox.read(`.claude/sessions/${name}`)));
  const { digest } = await api.tasks.removal({ machine, folder, agent });
  await api.tasks.archive({ agent });
  expect(await api.tasks.remove({ machine, folder, agent, digest })).toBe(false);
  await until(() => world.agents.length === 3, "its row to go");
  const ended = sessions.filter(({ pid }) => !isAlive(pid)).map(({ sessionId }) => sessionId);
  expect([ended.length, existsSync(folder)]).toEqual([1, false]);

  const { json: found } = await day.laptop.ovvi(["agents", "--find", "three will do", "--json"]);
  expect(found).toMatchObject([{ id: ended[0], machine: "devbox", branch: "back-off" }]);
  await day.start({ resume: ended[0], worktree: { branch: "back-off" } });
  await day.send("back-off", "$ tail -n 1 retry.ts");
  const resumed = await day.agent("back-off", { state: "done", text: "const TRIES = 3;" });
  expect([resumed.folder, world.agents.length]).toEqual([folder, 4]);
  expect(shop.git("log", "--format=%s", "main..back-off")).toBe("Three\nRetry");
  for await (const { entries } of api.chat.follow({ agent: resumed.id }, new AbortController().signal)) {
    expect(entries[0].text).toBe(PROMPTS[0]);
    break;
  }
}
