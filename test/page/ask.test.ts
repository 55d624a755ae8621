import { describe, expect, test } from "bun:test";
import { Chromium, testWithChromium } from "../support/browser.ts";
import { Home, OVVI } from "../support/home.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { age, deskRing, requestOf, Slot } from "../support/slot.ts";
import { viaHost } from "../support/ssh.ts";
import { THIS_MACHINE } from "../support/system.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();

const inbox = async (home: Home) => (await home.ovvi(["inbox", "--json"])).json;
const asked = (home: Home, count = 1) =>
  until(async () => {
    const { questions } = await inbox(home);
    return questions.length === count && questions;
  }, `${count} open questions`);
const detach = async (home: Home, ...args: string[]) => (await home.ovvi(["--detach", ...args])).stdout.trim();

function ageMail(home: Home, hours: number) {
  for (const name of home.list(".cache/ovvi/rpc")) age(home.at(`.cache/ovvi/rpc/${name}`), hours * 3600);
}

describe.concurrent("ask", () => {
  test("prints the answer that the person gives, which must be a choice", async () => {
    await using home = new Home();
    home.fileDesktop();
    await home.serve();
    const call = home.ovvi(["ask", "Ship \x1b[2Jit?"], { env: { CLAUDECODE: "1" } });
    const [question] = await asked(home);
    expect(question).toMatchObject({ agent: "claude", machine: THIS_MACHINE, choices: ["yes", "no"] });
    expect((await home.ovvi(["inbox"])).stdout).toContain(
      `Ship \\x1b[2Jit?\n  ovvi answer ${question.id.slice(0, 8)} yes | no`,
    );
    await until(() => home.read("notified").startsWith("Question|Ship"));
    expect((await home.ovvi(["answer", question.id, "maybe"])).stderr).toContain("one of: yes, no");
    expect((await home.ovvi(["answer", question.id.slice(0, 4), "YES"])).code).toBe(0);
    expect(await call).toMatchObject({ code: 0, stdout: "yes\n" });
    expect((await home.ovvi(["answer", question.id, "no", "--json"])).json.error.code).toBe("bad_argument");
    expect(home.mail()).toEqual([]);
  });

  test("is declined when dismissed, and withdrawn when its time is up or its caller has gone", async () => {
    await using home = await Home.serving();
    const dismissed = home.ovvi(["ask", "One?", "--json"]);
    await home.ovvi(["answer", (await asked(home))[0].id, "--dismiss"]);
    expect((await dismissed).json.error.code).toBe("declined");
    expect((await home.ovvi(["--timeout", "1", "ask", "Two?"])).code).toBe(4);
    await asked(home, 0);
    const leaving = home.spawn([OVVI, "ask", "Three?"]);
    await asked(home);
    await leaving.stop();
    await asked(home, 0);
  });

  test("a detached one outlasts a wait that times out and a listener that is killed", async () => {
    await using home = new Home();
    const host = await viaHost(home);
    const listener = await home.serve();
    await home.ovvi(["machine", "add", "box", "--via", host.via]);
    const id = await detach(host, "ask", "Name?", "--text", "--json").then((text) => JSON.parse(text).id);
    await asked(home);
    expect((await host.ovvi(["--timeout", "0", "wait", id])).code).toBe(4);
    await listener.stop("SIGKILL");
    expect((await home.ovvi(["answer", id, "$(two)\nlines"])).stdout).toContain("Kept");
    await home.serve();
    expect((await host.ovvi(["wait", id])).json).toEqual({ answer: "$(two)\nlines", pane: "desk" });
    expect((await host.ovvi(["wait", id])).code).toBe(1);
    await until(() => host.mail().length === 0);
  });

  test("wait gives a failure's own output and code, and refuses what is no id", async () => {
    await using home = await Home.serving();
    const direct = await home.ovvi(["open", "absent"]);
    expect(direct.code).toBe(1);
    expect(await home.ovvi(["wait", await detach(home, "open", "absent")])).toEqual(direct);
    expect((await home.ovvi(["wait", "../x", "--json"])).json.error.code).toBe("usage");
    expect((await home.ovvi(["wait", crypto.randomUUID(), "--json"])).json.error.code).toBe("bad_argument");
  });

  test("with no listener, notifications and questions queue, and arrive once, the question apart", async () => {
    await using home = new Home();
    home.fileDesktop();
    const first = await home.ovvi(["--detach", "notify", "First", "--json"]);
    expect([first.code, first.json.queued]).toEqual([0, true]);
    expect(first.stderr).toContain("queued");
    await detach(home, "notify", "Second");
    const question = await detach(home, "ask", "Third?");
    // One that no client of ours would queue.
    const late = crypto.randomUUID();
    home.write(`.cache/ovvi/rpc/${late}.ring`, "ovvi-ring\x001\x00pane=desk\x00detached=1\x00");
    home.write(`.cache/ovvi/rpc/${late}.req`, "ovvi-req\x001\x00/\x00open\x00.\x00");
    ageMail(home, 2);

    await home.serve([]);
    await until(() => home.read("notified").match(new RegExp(`${THIS_MACHINE} · `, "g")).length === 2);
    await home.ovvi(["answer", question, "no"]);
    expect((await home.ovvi(["wait", question])).stdout).toBe("no\n");
    expect((await home.ovvi(["wait", first.json.id])).json.via).toEqual(["inbox"]);
    expect((await inbox(home)).notifications.map(({ title }) => title).sort()).toEqual(["First", "Second"]);
    const titles = () =>
      home
        .read("notified")
        .match(/^.*?\|/gm)
        .filter((line) => !/^(First|Second)/.test(line));
    expect(titles().sort()).toEqual([`2 notifications from ${THIS_MACHINE}|`, "Question|"]);
    expect((await home.journal()).map(({ command }) => command).sort()).toEqual(["ask", "notify", "notify"]);
  });

  test("nothing else queues, the queue has a limit, and what is a day old is swept", async () => {
    await using home = new Home();
    expect((await home.ovvi(["--detach", "--pane", "desk", "info"])).code).toBe(3);
    expect(home.mail()).toEqual([]);
    await detach(home, "ask", "Old?");
    for (let n = 1; n < 200; n++) new Slot(home).post(requestOf("ask", "Why?"), `${deskRing()}detached=queued\0`);
    expect((await home.ovvi(["--detach", "ask", "Too many?"])).stderr).toContain("200 questions are queued");
    ageMail(home, 25);
    await home.serve();
    await until(() => home.mail().length === 0);
    expect(await home.journal()).toEqual([]);
  });
});

describe("in a browser", () => {
  async function windows(home: Home, count = 1) {
    await home.serve();
    return Promise.all(Array.from({ length: count }, () => browser.window(home)));
  }

  testWithChromium(
    "questions and an edit show as text in every window, take no focus, and are finished in any",
    async () => {
      await using home = new Home();
      const [one, other] = await windows(home, 2);
      const choice = home.ovvi(["ask", "<env> **Which?**", "--choice", "<b>A</b>", "--choice", "B"]);
      await one.locator(".question strong", { hasText: "Which?" }).waitFor();
      expect(await one.locator(".question").innerText()).toMatch(/[12]:\d\d left\s+<env> Which\?/);
      const free = home.ovvi(["ask", "Name?", "--text"]);
      await other.getByLabel("Your answer").waitFor();
      expect(await other.evaluate(() => document.activeElement === document.body)).toBe(true);

      await one.getByRole("button", { name: "<b>A</b>" }).click();
      expect((await choice).stdout).toBe("<b>A</b>\n");
      await other.getByText("Which?").waitFor({ state: "detached" });
      await other.getByLabel("Your answer").fill("Ott");
      const box = other.getByLabel("Your answer");
      for (const each of [box, one.getByLabel("Your answer")])
        await until(async () => (await each.inputValue()) === "Ott");
      await box.fill("Otter");
      await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
      await box.fill("Otters");
      await other.keyboard.press("Enter");
      expect((await free).stdout).toBe("Otters\n");
      await one.getByLabel("Your answer").waitFor({ state: "detached" });
      await until(() => other.evaluate(() => document.activeElement.matches(".home")), "the focus to stay in Home");

      home.write("todo", "one\r\ntwo\r\n");
      const edited = home.ovvi(["edit", "+2", "todo"]);
      await one.getByRole("button", { name: /^Edit/ }).press("Enter");
      await one.locator(".edit-sheet .cm-focused").waitFor();
      await one.keyboard.type("not ");
      await other.getByRole("button", { name: "Continue editing" }).press("Enter");
      await other.locator(".edit-sheet").getByText("not two").waitFor();
      await other.keyboard.press("Control+Enter");
      expect([(await edited).code, home.read("todo")]).toEqual([0, "one\r\nnot two\r\n"]);
      await one.getByText("Nothing waits for this edit").waitFor();
      await one.keyboard.press("Escape");
    },
  );

  testWithChromium("a link puts its item first, and one to an item that has ended says so", async () => {
    await using home = new Home();
    const [one] = await windows(home);
    const linked = [await detach(home, "ask", "Older?"), await detach(home, "ask", "Linked?")];
    await asked(home, 2);
    await one.evaluate(`location.hash = "item=${linked[1]}"`);
    await one.locator(".home-row").first().locator(".pending-item:focus", { hasText: "Linked?" }).waitFor();
    for (const id of linked) await home.ovvi(["answer", id, "no"]);
    await one.getByText("Linked?").waitFor({ state: "detached" });
    expect(await one.locator(".missed-link").count()).toBe(0);
    await one.evaluate(`location.hash = "item=${linked[1]}"`);
    await one.locator(".missed-link", { hasText: "has ended" }).getByLabel("Dismiss").click();
  });

  testWithChromium("a question that slides under the pointer takes no click", async () => {
    await using home = new Home();
    const [one] = await windows(home);
    const ids = [await detach(home, "ask", "**First?**"), await detach(home, "ask", "Second?")];
    await asked(home, 2);
    // A question moves a little once the Markdown renderer has loaded, and then takes no click for a moment.
    await one.locator(".question strong").waitFor();
    await one.locator(".sidebar").getByRole("button", { name: "Home" }).click();
    const yes = one.locator(".home .question", { hasText: "First?" }).getByRole("button", { name: "yes" });
    await yes.click({ trial: true });
    const { x, y } = await yes.boundingBox();
    await one.mouse.click(x + 9, y + 9);
    await one.getByText("First?").waitFor({ state: "detached" });
    await one.mouse.click(x + 9, y + 9, { clickCount: 2 });
    await home.ovvi(["answer", ids[1], "no"]);
    expect([(await home.ovvi(["wait", ids[0]])).stdout, (await home.ovvi(["wait", ids[1]])).stdout]).toEqual([
      "yes\n",
      "no\n",
    ]);
  });

  testWithChromium(
    "a question that ends while it is being answered keeps the keys, and its text lasts until the browser is unpaired",
    async () => {
      await using home = new Home();
      const [one] = await windows(home);
      await one.locator(".sidebar").getByRole("button", { name: "Home" }).click();
      const late = home.spawn([OVVI, "ask", "Why?", "--text"]);
      await one.getByLabel("Your answer").fill("Because");
      await late.stop();
      await one.getByText("It has stopped waiting").waitFor();
      await one.keyboard.type(" I");
      const { api, world } = await PairedWindow.open(home);
      await api.messages.discard({ machine: "local", id: world.missed[0].id });
      await one.getByText("no longer open").waitFor();
      await one.keyboard.type(" say");
      one.on("dialog", (dialog) => dialog.accept());
      await one.reload();
      await one.getByRole("button", { name: /^Inbox/ }).click();
      await one.getByLabel("Answer to: Why?").getByText("Because I say").waitFor();

      await home.ovvi(["notify", "Secret"]);
      await one.getByLabel("Inbox", { exact: true }).getByText("Secret").waitFor();
      await one.getByRole("button", { name: "Clear" }).click();
      await until(async () => (await inbox(home)).notifications.length === 0);
      await home.ovvi(["window", "--forget"]);
      await one.getByText("This browser is not paired").waitFor();
      expect(await one.locator("body").innerText()).not.toMatch(/Secret|Because/);
      expect(await one.evaluate("Object.keys(localStorage)")).toEqual([]);
    },
  );
});
