// A day's tasks with the real agents, from the window, on a machine that is reached over the real SSH.
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { Chromium, chooseInMenu } from "../../support/browser.ts";
import { Home, OVVI } from "../../support/home.ts";
import { Laptop } from "../../support/laptop.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { Repository } from "../../support/repository.ts";
import { sshHost } from "../../support/ssh.ts";
import { until } from "../../support/wait.ts";
import { stage } from "../record/stage.ts";
import { START_MS, tappedModel } from "./chat.ts";

const WORK = `echo red > paint.txt; ${OVVI} --timeout 100 review`;
const COMMIT = "git add -A && git -c user.name=Ada -c user.email=ada@example.org commit -qm Paint";
const SCRIPTS = {
  claude: {
    "Paint it red": [[{ tool: "Bash", input: { command: WORK } }], [{ text: "It is crimson now." }]],
    "Commit this": [[{ tool: "Bash", input: { command: COMMIT } }], [{ text: "Committed." }]],
  },
  codex: {
    "Paint it red": [
      [{ call: "exec_command", input: { cmd: WORK, yield_time_ms: 30_000 } }],
      [{ say: "It is crimson now." }],
    ],
    "Commit this": [[{ call: "exec_command", input: { cmd: COMMIT } }], [{ say: "Committed." }]],
  },
};
const browser = Chromium.forFile();

for (const name of ["claude", "codex"] as const) {
  for (const multiplexer of ["tmux", "herdr"]) {
    test(`${name} in ${multiplexer}: three tasks, a review, a follow-up, Archive, a search and Resume`, async () => {
      await using laptop = new Laptop();
      const box = await sshHost(laptop, "box");
      const model = tappedModel(box, name, SCRIPTS[name]);
      if (name === "codex")
        box.write(".codex/config.toml", `sandbox_mode = "danger-full-access"\n${box.read(".codex/config.toml")}`);
      const shop = new Repository(box, "project");
      shop.commit();
      // Only the person's own profile has what the agent needs.
      box.write(
        ".profile",
        Object.entries(box.env)
          .map(([key, value]) => `export ${key}='${value}'\n`)
          .join(""),
      );
      box.defer(() => box.run(["tmux", "kill-server"]));
      if (multiplexer === "herdr") await box.herdr();
      await laptop.listen();
      await laptop.add("box");
      await box.ovvi(["setup", name, "--write"]);
      const [page, { world }] = [
        await browser.window(laptop, { unused: true }),
        await PairedWindow.open(laptop, { active: false }),
      ];
      page.setDefaultTimeout(40_000);
      const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
      const says = (text: string) => page.locator(".log").getByText(text).waitFor();

      for (const prompt of ["Tidy up", "Write the docs", "Paint it red"]) {
        await button("New task").click();
        await page.getByRole("textbox", { name: "Prompt" }).and(page.locator(".task-screen *")).fill(prompt);
        if (prompt === "Tidy up") {
          await page.getByLabel("Machine").selectOption("box");
          await page.getByRole("textbox", { name: "Folder" }).fill("~/project");
          await page.getByRole("combobox", { name: "Agent" }).selectOption(name);
        }
        await page.getByRole("option", { name: "main" }).waitFor({ state: "attached" });
        await page.getByRole("textbox", { name: "Prompt" }).press("Enter");
        await page.locator(".agent-tabs").waitFor();
        if (name === "codex" && prompt === "Tidy up") {
          await page.getByText("Answer it in the terminal above").waitFor();
          await page.locator(".xterm").getByText("Trust all").waitFor();
          expect(model.requests).toEqual([]);
          await page.locator(".xterm").click();
          await page.keyboard.type("2\n", { delay: 700 });
          await says("Done.");
        }
      }
      await until(() => world.agents.length === 3 && world.pending.length === 1, "the review", START_MS);
      expect(world.agents.map(({ branch }) => branch).sort()).toEqual(["paint-red", "tidy-up", "write-docs"]);
      await page.locator(".agent-tabs").getByRole("button", { name: "Changes" }).click();
      await button("Approve and…").click();
      await button("Open a pull request").first().click();
      await page.locator(".agent-tabs").getByRole("button", { name: "Conversation" }).click();
      await says("It is crimson now.");
      expect(JSON.stringify(model.requests)).toContain("Open a pull request");
      await button("Commit this").waitFor();
      await button("Commit this").press("Enter");
      await page.keyboard.press("Enter");
      await says("Committed.");

      await chooseInMenu(page, "Archive this agent");
      await page.getByText("The branch paint-red stays.").waitFor();
      await button("Archive and remove the worktree").press("Enter");
      await page.getByText("The worktree is removed.").waitFor();
      await until(() => world.agents.length === 2, "its row to go");
      expect(existsSync(box.at("worktrees/project/paint-red"))).toBe(false);

      await button("Ended").click();
      await page.getByRole("searchbox").fill("crimson");
      await page.locator('.ended ul[aria-busy="false"] li').waitFor();
      await page.locator(".ended li > button").click();
      await says("Committed.");
      await button("Resume").and(page.locator(":enabled")).waitFor();
      await button("Resume").press("Enter");
      await page.locator(".agent-tabs").waitFor();
      await page.getByRole("textbox", { name: "Prompt" }).fill("Which colour?");
      await page.keyboard.press("Enter");
      const asked = await until(
        () => model.requests.find((one) => JSON.stringify(one).includes("Which colour?")),
        "the follow-up",
        40_000,
      );
      expect(JSON.stringify(asked)).toContain("It is crimson now.");
      expect(box.read("worktrees/project/paint-red/paint.txt")).toBe("red\n");
      await until(() => world.agents.length === 3, "one row for the resumed agent");
    });
  }
}

const LONG = `-x 'a' "b" $(touch ran) !! codex review\n\n${"long words ".repeat(9500)}end`;

for (const name of ["claude", "codex", "pi", "opencode", "gemini", "copilot"] as const) {
  test(`${name} gets each prompt as text, and goes on with a conversation that Archive has ended`, async () => {
    await using home = new Home();
    const model = tappedModel(home, name);
    home.write(".profile", `export PATH='${home.env.PATH}'`);
    home.defer(() => home.run(["tmux", "kill-server"]));
    await home.serve();
    const { api, world } = await PairedWindow.open(home);
    const heard = (text: string) =>
      model.requests.findLast((one) => JSON.stringify(one).includes(JSON.stringify(text).slice(1, -1)));
    const atRest = () => until(() => world.agents.find(({ state }) => state === "idle"), "the agent to rest", START_MS);
    for (const prompt of [LONG, "!touch ran", "@ada says", "doctor"]) {
      model.requests.length = 0;
      await home.ovvi(["agent", name, "--in", "project", `--prompt=${prompt}`]);
      await until(() => heard(prompt), `the model to get ${prompt.slice(0, 20)}`, START_MS);
      await until(() => world.agents[0]?.title, "its title");
      await api.tasks.archive({ agent: (await atRest()).id });
      await until(() => world.agents.length === 0, "its row to go");
    }
    expect(existsSync(home.at("project/ran"))).toBe(false);
    const { json: ended } = await home.ovvi(["agents", "--find", "@ada", "--json"]);
    expect(ended).toMatchObject([{ program: name, folder: home.at("project") }]);
    const resume = () => home.ovvi(["agent", name, "--resume", ended[0].id, "--json"]);
    expect([(await resume()).code, (await resume()).json.error?.code]).toEqual([0, "busy"]);
    await api.agents.send({ id: crypto.randomUUID(), agent: (await atRest()).id, text: "Go on" });
    expect(JSON.stringify(await until(() => heard("Go on"), "the follow-up", START_MS))).toContain("@ada says");
  });

  test(`${name} gets a prompt that begins with a path, and its conversation is listed`, async () => {
    await using home = new Home();
    const model = tappedModel(home, name);
    home.write(".profile", `export PATH='${home.env.PATH}'`);
    home.defer(() => home.run(["tmux", "kill-server"]));
    await home.serve();
    await home.ovvi(["agent", name, "--in", "project", "--prompt", "/tmp is full"]);
    expect(JSON.stringify(await until(() => model.requests[0], "the prompt", START_MS))).toContain("/tmp is full");
    const { api } = await PairedWindow.open(home);
    const list = () => api.ended.list({ machine: "local", limit: 1, running: true }, AbortSignal.timeout(START_MS));
    await until(async () => (await Array.fromAsync(list())).length, "its conversation", START_MS);
  });
}

test("claude runs a first prompt that is one of the person's commands", async () => {
  await using home = new Home();
  const model = tappedModel(home, "claude");
  home.write(".claude/commands/paint.md", "Use the colour $ARGUMENTS.");
  home.write(".profile", `export PATH='${home.env.PATH}'`);
  home.defer(() => home.run(["tmux", "kill-server"]));
  await home.serve();
  await home.ovvi(["agent", "claude", "--in", "project", "--prompt", "/paint red"]);
  const request = await until(() => model.requests[0], "the prompt", START_MS);
  expect(JSON.stringify(request)).toContain("Use the colour red.");
});

for (const name of ["claude", "copilot"] as const) {
  test(`${name} gets an unknown /word as text, first or later, and still runs a skill`, async () => {
    await using home = new Home();
    const model = tappedModel(home, name);
    home.write(`.${name}/skills/paint/SKILL.md`, "---\nname: paint\ndescription: Paints\n---\nUse a wide brush.");
    home.write(".profile", `export PATH='${home.env.PATH}'`);
    home.defer(() => home.run(["tmux", "kill-server"]));
    await home.serve();
    await home.ovvi(["setup", name, "--write"]);
    const { api, world } = await PairedWindow.open(home);
    const count = (text: string) => JSON.stringify(model.requests.at(-1) ?? "").split(text).length - 1;
    const atRest = () => until(() => world.agents.find(({ state }) => state === "done"), "its turn", START_MS);
    await home.ovvi(["agent", name, "--in", "project", "--prompt", "/paint it"]);
    await until(() => count("Use a wide brush."), "the skill", START_MS);
    await api.tasks.archive({ agent: (await atRest()).id });
    await until(() => world.agents.length === 0, "its row to go");
    await home.ovvi(["agent", name, "--in", "project", "--prompt", "/healthz fails\n\nFix it"]);
    await until(() => count("/healthz fails"), "the prompt", START_MS);
    for (const text of ["/compcat is odd", "/compcat is still odd", "/tmp is full"]) {
      await api.agents.send({ id: crypto.randomUUID(), agent: (await atRest()).id, text });
      await until(() => count(text), text, START_MS);
    }
    await until(() => world.agents[0].messages.every(({ state }) => state === "delivered"), "their delivery");
    expect(["/healthz fails", "/compcat is odd", "/compcat is still odd"].map(count)).toEqual([1, 1, 1]);
  });
}

test("copilot gets a first /word that waited behind its trust dialog", async () => {
  await using home = new Home();
  const model = tappedModel(home, "copilot");
  home.write("untrusted/README.md", "");
  home.write(".profile", `export PATH='${home.env.PATH}'`);
  home.defer(() => home.run(["tmux", "kill-server"]));
  await home.serve();
  const { world } = await PairedWindow.open(home);
  await home.ovvi(["agent", "copilot", "--in", "untrusted", "--prompt", "/healthz fails"]);
  await until(() => world.agents[0]?.messages[0]?.why?.includes("dialog"), "the dialog", START_MS);
  await home.run(["tmux", "send-keys", "Enter"]);
  await until(() => model.prompts.includes(" /healthz fails"), "the prompt", START_MS);
});

test.each(["gemini", "pi", "opencode"])("%s, started by hand with no hooks, is not resumed twice", async (name) => {
  await using home = new Home();
  const model = tappedModel(home, name);
  home.write(".profile", `export PATH='${home.env.PATH}'`);
  home.defer(() => home.run(["tmux", "kill-server"]));
  await home.serve();
  const words = { gemini: ["-i", "Cherry"], pi: ["Cherry"], opencode: ["--prompt=Cherry"] }[name];
  const terminal = await stage(home, [name, ...words]);
  await until(() => model.requests.length > 0, "its turn", START_MS);
  const ended = async () => (await home.ovvi(["agents", "--ended", "--json"])).json[0];
  const { id } = await until(ended, "its transcript", START_MS);
  const resume = () => home.ovvi(["agent", name, "--resume", id, "--json"]);
  expect((await resume()).json.error?.code).toBe("busy");
  await terminal.tmux("kill-server");
  await until(async () => (await resume()).code === 0, "Resume to work", START_MS);
});

test("a gemini with no hooks holds back an earlier conversation only once it has opened it", async () => {
  await using home = new Home();
  tappedModel(home, "gemini");
  home.write(".profile", `export PATH='${home.env.PATH}'`);
  const tmux = (...words: string[]) => home.run(["tmux", ...words]);
  home.defer(() => tmux("kill-server"));
  await home.serve();
  await home.run(["gemini", "-p", "Cherry"], { cwd: home.at("project") });
  const [[{ id }], written] = [(await home.ovvi(["agents", "--ended", "--json"])).json, Date.now()];
  await until(() => Date.now() > written + 3000, "`ps` to tell the two times apart");
  const { sees, say, press } = await stage(home, ["gemini"]);
  await until(() => sees("Type your message").catch(() => false), "its box", START_MS);
  const resume = () => home.ovvi(["agent", "gemini", "--resume", id, "--json"]);
  expect((await resume()).code).toBe(0);
  await tmux("kill-server");
  await say("/resume");
  await sees("Chat Sessions");
  await press("Enter");
  await sees("> Cherry");
  expect((await resume()).json.error?.code).toBe("busy");
});

test("claude that is refused its folder waits to be started again, with its prompt", async () => {
  await using home = new Home();
  const model = tappedModel(home, "claude");
  new Repository(home, "untrusted").commit();
  home.write(".profile", `export PATH='${home.env.PATH}'`);
  const tmux = (...words: string[]) => home.run(["tmux", ...words]);
  home.defer(() => tmux("kill-server"));
  await home.serve();
  const { api, world } = await PairedWindow.open(home);
  await home.ovvi(["agent", "claude", "--in", "untrusted", "--worktree", "--prompt", "Keep this prompt"]);
  async function dialog() {
    await until(() => world.agents[0]?.state === "needs_you" && !world.agents[0].unstarted, "the dialog", START_MS);
    // Claude Code drops keys that come as a dialog opens.
    await Bun.sleep(700);
  }
  await dialog();
  await tmux("send-keys", "Enter");
  await api.tasks.startAgain({ agent: (await until(() => world.agents.find(({ unstarted }) => unstarted))).id });
  await dialog();
  expect(model.requests).toEqual([]);
  await tmux("send-keys", "Down");
  await Bun.sleep(500);
  await tmux("send-keys", "Enter");
  await until(() => model.prompts.includes("Keep this prompt"), "the prompt", START_MS);
});

test("a codex that was started by hand is not resumed twice, and Archive gives its terminal back", async () => {
  await using home = new Home();
  const model = tappedModel(home, "codex");
  const tmux = async (...words: string[]) => (await home.run(["tmux", ...words], { cwd: home.at("project") })).stdout;
  home.defer(() => tmux("kill-server"));
  await home.serve();
  const { api, world } = await PairedWindow.open(home);
  await tmux("new-session", "-d", "bash --norc");
  await tmux("send-keys", "codex Cherry", "Enter");
  await until(() => model.prompts.includes("Cherry") && world.agents[0]?.state === "idle", "its turn", START_MS);
  const [{ id }] = await Array.fromAsync(
    api.ended.list({ machine: "local", limit: 1, running: true }, AbortSignal.timeout(9000)),
  );
  expect((await home.ovvi(["agent", "codex", "--resume", id, "--json"])).json.error.code).toBe("busy");
  await api.tasks.archive({ agent: world.agents[0].id });
  expect(await tmux("display-message", "-p", "#{alternate_on} #{pane_current_command}")).toBe("0 bash\n");
});
