import { describe, expect, test } from "bun:test";
import { InProcess } from "../support/in-process.ts";

const refused = (code: string) => ({ error: { code } });
const onDesk = (pane: string) => ({ machine: "local", session: "desk", pane });

async function withCard() {
  const home = await InProcess.start();
  home.write("plan.md", "# Plan");
  await home.call(["open", "plan.md"]);
  return home;
}

describe("open", () => {
  test("makes a card once, and another with --new", async () => {
    await using home = await withCard();
    const card = { kind: "explorer", arg: home.at("plan.md") };
    expect(await home.call(["open", "plan.md"])).toMatchObject({ ...card, pane: "desk:1", reused: true, shown: false });
    expect(await home.call(["open", "plan.md", "--new"])).toMatchObject({ ...card, pane: "desk:2", reused: false });
  });

  test("replaces what a card shows, unless it has unsaved edits", async () => {
    await using home = await withCard();
    home.write("notes.md", "");
    expect(await home.call(["open", "notes.md", "--replace", "desk:1"])).toMatchObject({ pane: "desk:1" });
    expect(await home.call(["card", "desk:1"])).toMatchObject({ title: "notes.md", dirty: false });
    home.window({ problems: [{ at: onDesk("desk:1"), dirty: true }] });
    expect(await home.call(["open", "plan.md", "--replace", "desk:1"])).toMatchObject(refused("dirty"));
  });

  test.each([
    [["missing.md"], "bad_argument"],
    [["nothing", "plan.md"], "plugin_not_found"],
    [["plan.md", "--tab", "--down"], "usage"],
    [["plan.md", "--float"], "failed"],
  ])("refuses %p as %s", async (words, code) => {
    await using home = await withCard();
    expect(await home.call(["open", ...words])).toMatchObject(refused(code));
  });
});

test("float, shown and unfloat agree on what floats", async () => {
  await using home = await withCard();
  expect(await home.call(["float", "desk:1"])).toMatchObject(refused("failed"));
  home.window({ panes: [onDesk("desk:1")] });
  expect(await home.call(["float", "desk:1", "--on-top"])).toMatchObject({ existing: false, onTop: true });
  expect(await home.call(["float", "desk:1"])).toMatchObject({ existing: true, onTop: true });
  expect(await home.call(["shown"])).toEqual({ code: 0, shown: ["desk:1"], floating: ["desk:1"], windows: 1 });
  expect(await home.call(["unfloat", "desk:1"])).toMatchObject({ floating: false });
  expect(await home.call(["unfloat", "desk:1"])).toMatchObject(refused("not_floating"));
});

test("close closes a card, but neither the desk nor a card with unsaved edits", async () => {
  await using home = await withCard();
  await home.call(["open", "plan.md", "--new"]);
  home.window({ problems: [{ at: onDesk("desk:2"), dirty: true }] });
  expect(await home.call(["close", "desk:2"])).toMatchObject(refused("dirty"));
  expect(await home.call(["close", "desk"])).toMatchObject(refused("bad_argument"));
  expect(await home.call(["close", "desk:1"])).toEqual({ code: 0, pane: "desk:1" });
  expect(await home.call(["card", "desk:1"])).toMatchObject(refused("pane_not_found"));
});

test("reveal offers a pane that is out of view, and flashes one that is in view", async () => {
  await using home = await withCard();
  home.window();
  expect(await home.call(["reveal", "desk:1"])).toMatchObject({ shown: false });
  expect(home.services.notices.all()).toMatchObject([{ title: "Look at plan.md", offer: true }]);
  const events = home.window({ panes: [onDesk("desk:1")] });
  expect(home.services.notices.all()).toEqual([]);
  expect(await home.call(["reveal", "desk:1"])).toMatchObject({ shown: true });
  expect(events).toEqual([{ type: "flash", at: onDesk("desk:1") }]);
  expect(await home.call(["reveal", "desk:9"])).toMatchObject(refused("pane_not_found"));
});

test("notify reaches the desktop and the inbox, once in 10 s", async () => {
  await using home = await InProcess.start();
  expect(await home.call(["notify", " "])).toMatchObject(refused("bad_argument"));
  expect(await home.call(["notify", "Done", "All pass"])).toMatchObject({ notified: true, via: ["inbox", "desktop"] });
  expect(await home.call(["notify", "Again"])).toMatchObject(refused("rate_limited"));
  expect(home.notified).toMatchObject([{ title: "Done", body: "All pass" }]);
  expect(home.store.inbox.all()).toMatchObject([{ title: "Done", pane: "desk" }]);
});

test("two askers on the desk are told apart, and each keeps its notice", async () => {
  await using home = await InProcess.start();
  home.window();
  for (const cwd of ["/home/me/shop/app", "/home/me/blog/app"]) await home.call(["notify", "Done"], { cwd });
  expect(home.services.notices.all().map(({ source }) => source.split(" · ")[1])).toEqual(["~/shop/app", "~/blog/app"]);
});

test("balance evens out the desk's cards", async () => {
  await using home = await withCard();
  for (const pane of ["desk:1", "desk:2"]) await home.call(["open", "plan.md", "--new", "--beside", pane]);
  expect(await home.call(["balance", "desk:1"])).toMatchObject({ code: 0, pane: "desk:1" });
  const { panes } = home.services.sessionIndex.session(onDesk("")).spaces[0].tabs[0];
  expect(panes.map(({ rect }) => rect.width.toFixed(2))).toEqual(["0.33", "0.33", "0.33"]);
});

test("the agent commands say that the desk has no terminals", async () => {
  await using home = await withCard();
  for (const words of [
    ["agent", "claude", "--beside", "desk:1"],
    ["chat", "desk:1"],
    ["view", "desk:1", "chat"],
  ]) {
    expect((await home.call(words)).error.message).toContain("no terminals");
  }
  expect(await home.call(["agent", "eliza"])).toMatchObject(refused("bad_argument"));
});

test("info and help list the same commands", async () => {
  await using home = await InProcess.start();
  const [info, help] = [await home.call(["info"]), await home.call(["help"])];
  expect(info.commands).toContain("open");
  expect(help.commands.map(({ name }) => name)).toEqual(info.commands);
  expect(await home.call(["help", "opne"])).toMatchObject(refused("unknown_command"));
});

test("what ovvi sends by itself uses up none of notify's allowance, and has a limit of its own", async () => {
  await using home = await InProcess.start();
  for (const name of ["a.md", "b.md"]) await home.call(["open", home.write(name, "text")]);
  expect(await home.call(["reveal", "desk:1"])).toMatchObject(refused("rate_limited"));
  expect(await home.call(["notify", "Tests failed"])).toMatchObject({ notified: true });
  expect(home.notified.map(({ title }) => title)).toEqual(["Opened a.md", "Tests failed"]);
});

test.each(["offer", "report", "pending"])(
  "a flood of %s notes stops at 60, and no notify is refused for it",
  async (reason) => {
    await using home = await InProcess.start();
    const sender = {
      machineId: "local",
      machine: "here",
      session: "",
      pane: "",
      agent: null,
      confined: false,
      source: "",
    };
    for (let key = 0; key < 70; key++)
      await home.services.notifier.send({ reason, sender, key: `${key}`, title: "Flood", body: "" }).catch(() => {});
    expect(await home.call(["notify", "Tests failed"])).toMatchObject({ notified: true });
    expect(home.notified).toHaveLength(61);
  },
);
