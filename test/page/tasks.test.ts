import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { isAlive } from "../../src/client/processes.ts";
import { expectAccessible } from "../support/axe.ts";
import { Chromium, chooseInMenu, hasChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { hookedAgent } from "../support/hooked-agent.ts";
import { Laptop, relaysOf } from "../support/laptop.ts";
import { testIf, testWith } from "../support/needs.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { sshHost } from "../support/ssh.ts";
import { pastConversation, prepareForTasks } from "../support/tasks.ts";
import { hasTmux, tmuxTest } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();

tmuxTest("from a plain shell, an agent takes its prompt from standard input and outlives the listener", async () => {
  await using home = new Home();
  const { launched, tmux } = prepareForTasks(home);
  const listener = await home.serve([], { env: { CLAUDECODE: "1" } });
  const { json } = await home.ovvi(["agent", "claude", "--in", "shop", "--prompt", "-", "--worktree", "--json"], {
    stdin: "Add\r\ndark mode",
  });
  expect(json).toEqual({ agent: "claude", pane: "%0", folder: home.at("worktrees/shop/add-dark-mode") });
  const [{ pid, args }] = await launched();
  expect([args.at(-1), await tmux("show-environment", "-g")]).toEqual([
    "Add\ndark mode",
    expect.not.stringContaining("CLAUDECODE"),
  ]);

  const phone = await PairedWindow.open(home, {}, { scope: "answer" });
  const task = { id: crypto.randomUUID(), machine: "local", folder: "~/shop", program: "claude" };
  const [signal, file] = [new AbortController().signal, { to: { machine: "local" }, name: "a", size: 1 }];
  const tries = [
    phone.api.tasks.start(task),
    Array.fromAsync(phone.api.ended.list({ machine: "local", limit: 1 }, signal)),
    Array.fromAsync(phone.api.uploads.send(file, signal)),
  ];
  expect((await Promise.allSettled(tries)).map(({ reason }) => reason?.code)).toEqual([
    "unknown_method",
    "unknown_method",
    "declined",
  ]);
  listener.child.kill("SIGKILL");
  await listener.done;
  expect(isAlive(pid)).toBe(true);
});

testWith(
  "ssh",
  "sshd",
  "tmux",
)("over SSH, a cut link leaves no worktree, and the next try starts the task there", async () => {
  await using laptop = new Laptop();
  const box = await sshHost(laptop, "box");
  const { shop, made, launched, launches } = prepareForTasks(box);
  await laptop.listen();
  await laptop.add("box");
  const { api, world } = await PairedWindow.open(laptop);
  const task = {
    id: crypto.randomUUID(),
    machine: world.machines[1].id,
    folder: "~/shop",
    program: "claude",
    prompt: "Cut me",
    worktree: {},
  };
  box.write("shop/.git/info/attributes", "*.md filter=slow\n");
  shop.git("config", "filter.slow.smudge", "touch ~/held; until [ -e ~/go ]; do sleep 0.05; done; cat");
  const first = api.tasks.start(task).catch(({ message }) => message);
  await until(() => existsSync(box.at("held")), "the checkout");
  for (const pid of relaysOf(box)) process.kill(pid, "SIGKILL");
  expect(await first).toBe("the link to box was cut, so nothing was started");
  await until(() => Bun.deepEquals(made(), ["main", 1, []]), "the worktree and its branch to go");

  box.write("go", "");
  await laptop.connected("box", 2);
  await api.tasks.start(task);
  const [{ folder, pid }] = await launched();
  const id = pastConversation(box, folder, ["An old one", "About zebras"]);
  expect((await laptop.ovvi(["agents", "--find", "ZEBRA", "--json"])).json).toMatchObject([
    { id, machine: "box", repository: "shop", state: "ended", title: "An old one", text: "About zebras" },
  ]);
  await laptop.listener.stop();
  await until(() => relaysOf(box).length === 0, "the relay to end");
  expect([folder, launches().length, isAlive(pid)]).toEqual([box.at("worktrees/shop/cut-me"), 1, true]);
});

testIf(hasTmux && hasChromium, "tmux, chromium")(
  "a task is started, archived, found by a word and resumed in the window",
  async () => {
    await using home = new Home();
    const listener = await home.serve();
    const { shop, launched, launches, made } = prepareForTasks(home);
    pastConversation(home, shop.root, ["From before ovvi"]);
    const page = await browser.window(home, { unused: true });
    const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
    const prompt = page.getByRole("textbox", { name: "Prompt" });
    // Keys that come before the screen's code, or before its stored draft, are kept.
    async function typeWhileFrozen(text: string) {
      listener.child.kill("SIGSTOP");
      await button("New task").dblclick();
      await page.keyboard.type(text);
      listener.child.kill("SIGCONT");
      await page.getByRole("option", { name: "main" }).waitFor({ state: "attached" });
    }
    await typeWhileFrozen("Paint");
    await button("Home").click();
    await page.locator(".unsent-mark").waitFor();
    await typeWhileFrozen(" it red");
    await until(async () => (await prompt.inputValue()) === "Paint it red", "both parts");
    const offer = page.getByRole("region", { name: "Setup" });
    await offer.getByText("before you start it").waitFor();
    await offer.getByRole("button", { name: "Set up: claude" }).click();
    await offer.getByText("settings.json").first().waitFor();
    await page.getByLabel("Branch").fill("../x");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("cannot be a branch's name").waitFor();
    await expectAccessible(page);
    await page.reload();
    await until(async () => (await page.getByLabel("Branch").inputValue()) === "../x", "the draft");
    await page.getByLabel("Branch").fill("");
    await prompt.press("Enter");
    await page.keyboard.press("Enter");
    await page.locator(".agent-tabs").waitFor();
    await prompt.and(page.locator(":focus")).waitFor();
    const [{ folder, args, pid }] = await launched();
    expect([folder, args.at(-1)]).toEqual([home.at("worktrees/shop/paint-red"), "Paint it red"]);

    const id = pastConversation(home, folder, ["Paint it red", "It is crimson now."], { gitBranch: "paint-red" });
    home.write("worktrees/shop/paint-red/.env", "");
    await chooseInMenu(page, "Archive this agent");
    await page.locator(".drawer pre").getByText(".env").waitFor();
    await button("Archive and remove the worktree").press("Enter");
    await page.getByText("The worktree and its branch are removed.").waitFor();
    expect([isAlive(pid), made(), launches().length]).toEqual([false, ["main", 1, []], 1]);

    await button("Ended").click();
    await page.getByRole("searchbox").fill("Crimson");
    await page.getByText("From before ovvi").waitFor({ state: "detached" });
    await button(/^Paint it red.*crimson/).press("Enter");
    await page.locator(".log").getByText("It is crimson now.").waitFor();
    await page.getByText("paint-red, is gone").waitFor();
    await expectAccessible(page);
    await button("Resume").and(page.locator(":enabled")).press("Enter");
    await page.locator(".agent-tabs").waitFor();
    expect((await launched(2)).find((one) => one.pid !== pid)).toMatchObject({ folder, args: ["--resume", id] });
  },
);

testIf(hasChromium, "chromium")("a quick reply can be edited, fills the box, and goes with an approval", async () => {
  await using home = await Home.serving();
  const { shop } = prepareForTasks(home);
  shop.write({ "README.md": "Changed\n" });
  const [agent, page] = await Promise.all([
    hookedAgent(home, shop.root, "Change it", {}),
    browser.window(home, { unused: true }),
  ]);
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await page.locator(".agent-link > .row").click();
  await chooseInMenu(page, "Quick replies");
  await page.locator(".drawer textarea").fill("Commit this\nShip it");
  await button("Save").press("Enter");
  const review = agent.ovvi("review", "--json");
  await page.locator(".agent-tabs").getByText("waits for your review").waitFor({ state: "attached" });
  await page.locator(".agent-tabs").getByRole("button", { name: "Changes" }).press("Enter");
  await page.locator(".review-bar").getByText("“Change it” waits for your review").waitFor();
  await page.getByLabel("A note for the agent").fill("Good.");
  await button("Approve and…").and(page.locator(":enabled")).press("Enter");
  await button("Ship it").press("Enter");
  expect((await review).json).toMatchObject({ verdict: "approved", note: "Good.\n\nShip it" });
});
