import { describe, expect, test } from "bun:test";
import { renameSync, symlinkSync } from "node:fs";
import { manifestOf, writeFiles } from "../plugins/packages.ts";
import { answerRecord, fakeAgent, installFakeAgent } from "../support/agent.ts";
import { Chromium, hasChromium, pane, testWithChromium } from "../support/browser.ts";
import { testInBubblewrap } from "../support/bubblewrap.ts";
import { Home, OVVI, ROOT } from "../support/home.ts";
import { Laptop } from "../support/laptop.ts";
import { PairedWindow, paneAt } from "../support/paired-window.ts";
import { isAlive } from "../support/process.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";
import { asking } from "./open/asking.ts";

const browser = Chromium.forFile();
const testWithOwnDisk = hasChromium ? testInBubblewrap : testWithChromium;

async function click(viewer: PairedWindow, agreed: boolean) {
  const prompt = await until(() => viewer.world.pending[0], "a prompt");
  await viewer.api.pending.answer({ id: prompt.id, answer: agreed || null });
  await until(() => viewer.world.pending.every(({ id }) => id !== prompt.id));
  return prompt;
}

describe.concurrent("in everyday use", () => {
  testWithChromium("a file opened ten times while the person types moves neither keyboard nor scroll", async () => {
    await using home = new Home();
    home.write("plan.md", Array.from({ length: 60 }, (_, n) => `## Step ${n}\n\nWords.\n\n`).join(""));
    const [herdr] = await Promise.all([home.herdr(), home.serve()]);
    const { open } = asking(home, herdr.inPane());
    const [page, card] = await Promise.all([browser.window(home), open("plan.md")]);
    const reading = pane(page, card.pane).getByRole("heading", { name: "Step 30" });
    await reading.evaluate((heading) => heading.scrollIntoView());
    await reading.hover();
    await pane(page, "w1:p1").locator(".xterm-view").click();
    await page.locator('[data-control="true"]').waitFor();
    const place = await reading.boundingBox();

    await page.keyboard.type("echo ");
    for (const digit of "0123456789") {
      expect((await open("plan.md")).pane).toBe(card.pane);
      await page.keyboard.type(digit);
    }
    await page.keyboard.type(" > typed\n");
    expect(await until(() => home.read("typed"))).toBe("0123456789\n");
    expect(await reading.boundingBox()).toEqual(place);
    expect(await page.locator("[data-pane]").count()).toBe(2);
    expect((await herdr.call("session.snapshot")).snapshot.focused_pane_id).toBe("w1:p1");
  });

  testWithOwnDisk("a path that both machines have shows the asking machine's text and image, live", async () => {
    await using laptop = new Laptop();
    const host = await viaHost(laptop);
    const picture = (width: number) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`;
    const plan = (title: string) => `# ${title}\n\n![](<img/a b.svg>)\n`;
    writeFiles(laptop, "work", { "plan.md": plan("On the laptop"), "img/a b.svg": picture(11) });
    writeFiles(host, "work", { "plan.md": plan("On box"), "img/a b.svg": picture(12) });
    await laptop.listen();
    const via = `bwrap --dev-bind / / --bind ${host.at("work")} ${laptop.at("work")} ${host.via}`;
    const [page] = await Promise.all([browser.window(laptop), laptop.add("box", via)]);
    const card = pane(page, (await asking(host).open(laptop.at("work/plan.md"))).pane);
    const width = () => card.locator("article img").evaluate((image: HTMLImageElement) => image.naturalWidth);
    expect(await card.locator("article h1").innerText()).toBe("On box");
    expect(await until(width)).toBe(12);
    renameSync(host.write("work/draft", plan("Saved on box")), host.at("work/plan.md"));
    await card.getByRole("heading", { name: "Saved on box" }).waitFor();
  });

  test("the browser outlives `ovvi window`, and the hang-up of its terminal", async () => {
    await using home = new Home();
    home.program("browser", 'echo $$ > "$HOME/browser"; exec sleep 30');
    home.config('[[browser]]\nrun = ["browser", "{file}"]');
    await home.serve();
    const shell = home.spawn(["sh", "-c", '"$0" window --json; echo "ended $?"; exec sleep 30', OVVI], {
      detached: true,
    });
    const pid = Number(await until(() => home.read("browser")));
    home.defer(() => isAlive(pid) && process.kill(pid));
    await until(() => shell.stdout.includes("ended"));
    process.kill(-shell.pid, "SIGHUP");
    expect((await shell.done).stdout).toMatch(/"opened":true.*\nended 0\n/);
    expect(isAlive(pid)).toBe(true);
  });

  test("plugins, their trust and their cards outlast a killed listener", async () => {
    await using home = new Home();
    const listener = await home.serve();
    const { answer, open } = asking(home);
    writeFiles(home, ".config/ovvi/plugins/stranger", { "package.json": manifestOf("stranger") });
    await answer("plugins", "new", "mine");
    const card = await open("mine");
    const before = await answer("plugins");
    await listener.stop("SIGKILL");

    await home.serve();
    expect(await answer("plugins")).toEqual(before);
    expect(await answer("card", card.pane)).toMatchObject({ kind: "mine" });
    expect(await answer("plugins", "reload", "mine")).toMatchObject({ built: true });
    expect((await answer("plugins", "reload", "stranger")).error.message).toContain("not trusted");
  });

  test("an agent that a sandbox asks for starts only after a click", async () => {
    await using home = new Home();
    installFakeAgent(home);
    const [herdr] = await Promise.all([home.herdr(), home.serve()]);
    // A caller whose rpc/ is unusable turns to sandbox/, here the listener's own.
    home.write("caller/.cache/ovvi/rpc", "");
    symlinkSync(home.at(".cache/ovvi/sandbox"), home.at("caller/.cache/ovvi/sandbox"));
    const env = { ...herdr.inPane().env, HOME: home.at("caller") };
    const start = () => home.ovvi(["agent", "claude", "--json"], { env });
    expect((await start()).json.error).toEqual({ code: "failed", message: expect.stringContaining("person's click") });

    const viewer = await PairedWindow.open(home);
    const refused = start();
    expect((await click(viewer, false)).payload.detail).toBe(`Start claude in ${home.path}.`);
    expect(await refused).toMatchObject({ code: 1, json: { error: { code: "declined" } } });
    expect((await herdr.call("pane.list")).panes).toHaveLength(1);
    expect(home.read("agent-launch")).toBe("");

    const allowed = start();
    await click(viewer, true);
    expect((await allowed).json).toMatchObject({ agent: "claude" });
    await until(() => home.read("agent-launch"), "the agent");
  });

  test("a chat on another machine has that machine's conversation and keys, also after a restart", async () => {
    await using laptop = new Laptop();
    const host = await viaHost(laptop);
    const [herdr] = await Promise.all([host.herdr(), laptop.listen()]);
    await laptop.add("box", host.via);
    const agent = await fakeAgent(host, herdr);
    agent.append(agent.answer("On box"));
    laptop.write(agent.transcript.slice(host.path.length), `${JSON.stringify(answerRecord("On the laptop"))}\n`);
    await laptop.listener.stop();
    await laptop.listen();
    await laptop.connected("box", 1);

    const env = { ...herdr.inPane().env, XDG_CACHE_HOME: host.at("old"), TMPDIR: host.at("gone") };
    expect(await asking(host, { env }).answer("card", agent.pane)).toMatchObject({ agent: "claude", chat: true });
    const viewer = await PairedWindow.open(laptop);
    const at = paneAt(agent.pane, { machine: viewer.world.machines.find(({ name }) => name === "box").id });
    const texts = [];
    let state = "";
    for await (const item of viewer.api.chat.follow({ at }, AbortSignal.timeout(20_000))) {
      if ("state" in item) state = item.state;
      else texts.push(...item.entries.map(({ text }) => text));
      if (texts.length > 0 && state === "idle") break;
    }
    expect(texts).toEqual(["On box"]);
    await viewer.api.chat.send({ at, text: "Go on" });
    await until(() => agent.typed().endsWith("\n"));
    expect(agent.typed()).toBe("Go on\n");
  });

  test("a call loads no package, and none of the runtime's modules", async () => {
    const entrypoints = [`${ROOT}/src/main.ts`];
    const { metafile } = await Bun.build({ entrypoints, target: "bun", external: ["*/cli/run.ts"], metafile: true });
    const imports = Object.values(metafile.inputs).flatMap(({ imports }) => imports);
    const eager = imports.filter(({ kind }) => kind === "import-statement").map(({ path }) => path);
    const foreign = eager.filter((path) => path.includes("node_modules") || !path.includes("src/"));
    expect(foreign).toEqual([]);
  });
});
