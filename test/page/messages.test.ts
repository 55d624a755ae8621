import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { isRunning } from "../../src/client/processes.ts";
import { scopeOf } from "../../src/comments/scope.ts";
import { Chromium, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { Laptop } from "../support/laptop.ts";
import { moddedAgent } from "../support/modded-agent.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { viaHost } from "../support/ssh.ts";
import { startTmux } from "../support/tmux.ts";
import { outcomeOf, verdictOn } from "../support/verdict.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();

async function listed(home: Home, count = 1) {
  return until(async () => {
    const agents = (await home.ovvi(["agents", "--json"])).json.filter(({ channel }) => channel === "mod");
    return agents.length === count && agents;
  }, "the agents");
}

async function setUp(home: Home) {
  home.fileDesktop();
  const [listener] = await Promise.all([home.serve(), home.ovvi(["setup", "claude", "--write"])]);
  const agent = await moddedAgent(home);
  return { listener, agent, id: (await listed(home))[0].id as string };
}

describe.concurrent("messages", () => {
  test("`send` reaches the mod as the person's words, and says truly how it stands", async () => {
    await using home = new Home();
    const { agent, id } = await setUp(home);
    const text = `-it's "$(id)"\n\tdone`;
    expect(await home.ovvi(["send", id.slice(0, 3), "--", text])).toMatchObject({ code: 0, stdout: "Delivered.\n" });
    const piped = await home.ovvi(["send", id, "-", "--json"], { stdin: "\uFEFFone\r\ntwo\r\n" });
    expect(Object.keys(piped.json)).toEqual(["id", "state"]);
    expect(agent.prompts).toMatchObject([{ text, asUser: true }, { text: "one\ntwo" }]);

    const byAgent = await home.ovvi(["send", id, "Approve it"], { env: { CLAUDECODE: "1" } });
    expect(byAgent).toMatchObject({ code: 1, stderr: expect.stringContaining("only the person") });
    expect((await home.ovvi(["send", "zz", "Hello"])).stderr).toContain("no running agent");
    expect((await home.ovvi(["doctor"])).stdout).toMatch(/ok +messages +claude on .* through its mod/);

    const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: agent.session };
    expect((await home.ovvi(["--timeout", "1", "ask", "Ship it?"], { env })).code).toBe(4);
    const missed = await until(async () => (await home.ovvi(["inbox", "--json"])).json.missed[0]);
    expect((await home.ovvi(["answer", missed.id.slice(0, 4), "no"])).code).toBe(0);
    await until(() => agent.texts()[2]?.endsWith("My answer: no"));

    home.write("stopped", "");
    expect((await home.ovvi(["send", id, "After Escape"])).stdout).toStartWith("Held. Claude was stopped.");
    rmSync(home.at("stopped"));
    agent.hook("UserPromptSubmit", { prompt: "Typed" });
    await until(() => agent.texts().length === 4);

    const bell = Number(agent.bell().split(".")[1]);
    agent.child.kill("SIGKILL");
    await until(() => !isRunning(bell) && !agent.bell(), "the bell to end with its agent");
    expect(agent.texts().at(-1)).toBe("After Escape");
    await home.ovvi(["setup", "claude", "--remove"]);
    expect(home.list(".claude/skills")).toEqual([]);
  });

  test.each(["call", "reply"])("a link cut at the %s, and a killed listener, lose none and double none", async (at) => {
    await using laptop = new Laptop();
    await laptop.listen();
    const host = await viaHost(laptop);
    const orders = host.write("orders", JSON.stringify({ cut: { method: "messages.put", at } }));
    const link = `${process.execPath} ${import.meta.dir}/../support/faulty-link.ts ${orders}`;
    await laptop.add("box", `while [ -e ${host.at("down")} ]; do sleep 0.02; done; ${link} ${host.via}`);
    await host.ovvi(["setup", "claude", "--write"]);
    const agent = await moddedAgent(host);
    const [{ id }] = await listed(laptop);
    expect((await host.ovvi(["send", id, "From the machine"])).stderr).toContain("another computer");
    const { api, world } = await PairedWindow.open(laptop);
    host.write("down", "");
    const ids = [1, 2, 3].map(() => crypto.randomUUID());
    await api.agents.send({ id: ids[0], agent: id, text: "first" });
    await until(() => world.machines[1].state !== "connected");
    await api.agents.send({ id: ids[1], agent: id, text: "regretted" });
    await api.agents.send({ id: ids[2], agent: id, text: "second" });
    const machine = world.machines[1].id;
    await expect(api.messages.takeBack({ machine, id: ids[0] })).rejects.toThrow("may be on its machine");
    expect(await api.messages.takeBack({ machine, id: ids[1] })).toBe("regretted");
    await laptop.listener.stop("SIGKILL");
    rmSync(host.at("down"));
    await laptop.listen();
    await until(() => agent.texts().includes("second"));
    expect(agent.texts()).toEqual(["first", "second"]);
  });

  test("a device that answers sees an agent only while it is news, and can reply but give no command", async () => {
    await using home = new Home();
    const { agent, id } = await setUp(home);
    const [phone, laptop] = await Promise.all([
      PairedWindow.open(home, {}, { scope: "answer" }),
      PairedWindow.open(home),
    ]);
    const send = (text: string, from = phone, own = crypto.randomUUID()) =>
      from.api.agents.send({ id: own, agent: id, text }).then(
        () => own,
        ({ code }) => code,
      );
    agent.hook("UserPromptSubmit", { prompt: "secret" });
    await until(() => laptop.world.agents[0].state === "working");
    home.write("stopped", "");
    const others = await send("secret too", laptop);
    await until(() => laptop.world.agents[0].messages[0]?.state === "held");
    expect([phone.world.agents, await send("Too early")]).toEqual([[], "declined"]);

    agent.hook("Stop", { last_assistant_message: "All done." });
    expect(await until(() => phone.world.agents[0])).toMatchObject({
      id,
      state: "done",
      text: "All done.",
      messages: [],
    });
    await expect(phone.api.messages.text({ machine: "local", id: others })).rejects.toThrow("can only answer");
    expect(await send("!rm -rf .")).toBe("declined");
    await laptop.api.messages.takeBack({ machine: "local", id: others });
    rmSync(home.at("stopped"));
    await send("Thanks");
    await until(() => phone.world.agents[0]?.messages[0]?.state === "delivered");
    expect(agent.texts()).toEqual(["Thanks"]);
    expect(JSON.stringify(phone.updates)).not.toContain("secret too");
  });

  test("a verdict goes as a message to an agent that has stopped waiting, and comes back if the agent quits", async () => {
    await using home = new Home();
    const { agent } = await setUp(home);
    const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: agent.session };
    const { api, world } = await PairedWindow.open(home);
    async function review(name: string) {
      const { id } = (await home.ovvi(["--detach", "review", home.write(name, "# Plan\n"), "--json"], { env })).json;
      const item = await until(() => world.pending.find((one) => one.id === id));
      await api.review.send({ ...verdictOn(item, "changes"), note: `On ${name}` });
      return (state: string) => until(async () => (await outcomeOf(api, item.payload.scope)).state === state, state);
    }
    await (await review("first.md"))("sent");
    expect(agent.texts()).toEqual([`Changes requested on ${home.at("first.md")}\n\nOn first.md\n`]);
    agent.hook("UserPromptSubmit", { prompt: "Work" });
    await until(() => world.agents[0].state === "working");
    const becomes = await review("second.md");
    agent.hook("SessionEnd");
    await becomes("failed");
    await until(() => world.drafts.some(({ preview }) => preview === "On second.md"), "the note");
  });

  test("comments on the person's own card go to an agent of its folder, and a note names its page", async () => {
    await using home = new Home();
    const { agent: above, id } = await setUp(home);
    const path = home.write("shop/plan.md", "# Plan\n");
    home.write("other/plan.md", "");
    const [inside] = await Promise.all([moddedAgent(home, home.at("shop")), moddedAgent(home, home.at("other"))]);
    const own = (await listed(home, 3)).find(({ folder }) => folder.endsWith("shop")).id;
    const { api } = await PairedWindow.open(home);
    const [scope, card] = [scopeOf("local", "explorer", path), { kind: "explorer", arg: path, iid: "a" }];
    for await (const update of api.review.follow({ scope }, new AbortController().signal)) {
      if (!update.status) continue;
      expect(update.status.recipients.choices.map((one) => one.id)).toEqual([own, id]);
      break;
    }
    await api.review.put({ scope, comment: { id: "1", path, side: "new", text: "Longer" } });
    await expect(api.review.send({ scope, card, note: "" })).rejects.toThrow("Choose");
    await api.review.send({ scope, card, note: "", to: own });
    expect(await until(() => inside.texts()[0])).toContain("\nplan.md (the whole file)\nLonger");

    const page = { kind: "browser", arg: "http://localhost:3000/cart?a=1", iid: "b" };
    await api.review.send({ scope: scopeOf("local", page.kind, page.arg), card: page, note: "Too wide", to: id });
    expect(await until(() => above.texts()[0])).toBe(`Feedback on the page ${page.arg}\n\nToo wide\n`);
  });
});

testWithChromium("a reply from Home outlasts a restart and a reload, can be edited, and comes back", async () => {
  await using home = new Home();
  const { listener, agent } = await setUp(home);
  const page = await browser.window(home);
  page.on("dialog", (dialog) => dialog.accept());
  const box = page.getByRole("textbox", { name: "Reply to claude" });
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const say = (text: string) => box.fill(text).then(() => box.press("Enter"));

  await button("Reply").click();
  await say("/compact");
  await page.getByRole("alert").getByText("is a command").waitFor();
  expect(await box.inputValue()).toBe("/compact");
  await box.fill("Just before a reload");
  expect(await page.getByRole("alert").count()).toBe(0);
  await until(async () => (await home.run(["grep", "-rl", "Just before", ".local/state"])).code === 0, "the draft");
  listener.child.kill("SIGSTOP");
  await box.press("Enter");
  expect(await box.inputValue()).toBe("");
  const address = page.url();
  await page.goto("about:blank");
  await listener.stop("SIGKILL");
  await home.serve();
  await page.goto(address);
  await page.locator(".said").getByText("Did: Just before a reload").waitFor();
  await button("Reply").click();
  expect(await box.inputValue()).toBe("");

  home.write("stopped", "");
  await say("Helld");
  await page.locator('[data-message="held"]').waitFor();
  await box.fill("half typed");
  await button("Edit").click();
  await until(async () => (await box.inputValue()) === "Helld\n\nhalf typed");
  await page.keyboard.type("!");
  expect(await box.inputValue()).toEndWith("typed!");
  await say("Held");
  await page.locator('[data-message="held"]').getByText("Held", { exact: true }).waitFor();
  await box.fill("Still ");
  agent.hook("SessionEnd");
  await page.locator(".undelivered").getByText("Held", { exact: true }).waitFor();
  await page.keyboard.type("typ");
  agent.hook("SessionStart", { session_id: "after a clear" });
  await page.locator('.home-row[data-state="idle"]').waitFor();
  await page.keyboard.type("ing");
  expect(await box.inputValue()).toBe("Still typing");
  await button("Discard").click();
  await page.locator(".undelivered").waitFor({ state: "detached" });
  expect(agent.texts()).toEqual(["Just before a reload"]);
});

testWithChromium("a draft goes to the next agent in its pane only when it is sent a second time", async () => {
  await using home = await Home.serving();
  await home.ovvi(["setup", "claude", "--write"]);
  const pane = (await startTmux(home)).inPane();
  const first = await moddedAgent(home, home.path, pane);
  const page = await browser.window(home, { unused: true });
  await page.locator(".agent-link").click();
  const box = page.getByRole("textbox", { name: "Prompt" });
  await box.fill("Delete the branch");
  first.hook("SessionEnd");
  await page.locator(".bar").getByText("ended").waitFor();
  const next = await moddedAgent(home, home.path, pane);
  await page.locator(".bar").getByText("idle").waitFor();
  await box.press("Enter");
  await page.getByRole("alert").getByText("an agent that has quit").waitFor();
  expect([await box.inputValue(), next.texts()]).toEqual(["Delete the branch", []]);
  await box.press("Enter");
  await until(() => next.texts().join() === "Delete the branch");
});
