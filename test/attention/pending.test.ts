import { describe, expect, test } from "bun:test";
import { InProcess } from "../support/in-process.ts";
import { pushServer } from "../support/push-server.ts";
import { fields, requestOf, Slot } from "../support/slot.ts";
import { until } from "../support/wait.ts";

const CONFINED = { mailboxes: ["sandbox"] };
const refused = (code: string) => ({ error: { code } });

describe("a question", () => {
  test("is stored and notified, takes only a fitting answer, and takes one only once", async () => {
    await using home = await InProcess.start();
    const asked = home.call(["ask", "Ship it?"]);
    const { id } = await home.item();
    expect(home.store.pending.all()).toMatchObject([{ id, kind: "question", payload: { choices: ["yes", "no"] } }]);
    await until(() => home.notified.length > 0);
    expect(home.notified).toMatchObject([{ title: "Question", body: "Ship it?" }]);

    const { pending } = home.services;
    expect(() => pending.answer(id, "maybe")).toThrow("one of: yes, no");
    expect(() => pending.answer(id, true)).toThrow("not an answer to a question");
    pending.answer(id, " YES");
    expect(() => pending.answer(id, "no")).toThrow("answered or withdrawn");
    expect(await asked).toEqual({ code: 0, answer: "yes", pane: "desk" });
    await until(() => home.store.pending.all().length === 0);
  });

  test("outlasts the listener, and the next one delivers the answer", async () => {
    await using home = await InProcess.start();
    const asked = home.call(["ask", "Name?", "--text"]);
    const { id } = await home.item();
    home.crash();
    await home.listen();
    expect(await home.item()).toMatchObject({ id });
    home.services.pending.answerByVerb(id.slice(0, 4).toUpperCase(), "half a loaf");
    expect(await asked).toMatchObject({ code: 0, answer: "half a loaf" });
  });

  test("does not use up the notification that its pane may send", async () => {
    await using home = await InProcess.start();
    const asked = home.call(["ask", "Ship it?"]);
    home.services.pending.answer((await home.item()).id, null);
    expect(await asked).toMatchObject(refused("declined"));
    expect(await home.call(["notify", "Stopped"])).toMatchObject({ code: 0, notified: true });
  });
});

describe("a consent", () => {
  const reload = (home: InProcess) => home.call(["plugins", "reload"], CONFINED);

  test("waits with no window open, if a push leads a phone to it", async () => {
    await using home = await InProcess.start();
    const phone = pushServer(home);
    const window = '[window]\nport = 20001\norigin = "https://box.example"';
    home.write(".config/ovvi/config.toml", `${window}\n[push]\nurl = "${phone.url}"\n`);
    const asked = reload(home);
    home.services.pending.answer((await home.item()).id, true);
    expect(await asked).toMatchObject({ code: 0 });
  });

  test("notifies though the window is hidden, waits as long as a question, and takes only a click", async () => {
    await using home = await InProcess.start();
    home.window({ visible: false, active: false });
    const asked = reload(home);
    const { id, deadline } = await home.item();
    expect(deadline - Date.now()).toBeGreaterThan(100_000);
    await until(() => home.notified.length > 0);
    expect(home.notified).toMatchObject([{ title: "Run this outside the sandbox?" }]);
    for (const text of ["yes", null])
      expect(() => home.services.pending.answerByVerb(id, text)).toThrow("takes a click");
    home.services.pending.answer(id, true);
    expect(await asked).toEqual({ code: 0, plugins: [] });
  });

  test("is withdrawn when its caller is killed, and the journal says so", async () => {
    await using home = await InProcess.start();
    home.window();
    const slot = new Slot(home, "sandbox");
    slot.write("alive", "...");
    slot.write("ring", fields("ovvi-ring", "1", "pane=desk", "timeout=10", "longest=120"));
    slot.write("req", requestOf("plugins", "reload"));
    await home.item();
    const entry = await until(() => home.store.journal.from(0, 1)[0]);
    expect(entry).toMatchObject({ outcome: "timeout", message: "the caller stopped waiting" });
    expect(home.services.pending.open()).toEqual([]);
  });

  test("is asked for again after a restart, under another id", async () => {
    await using home = await InProcess.start();
    home.window();
    const asked = reload(home);
    const before = await home.item();
    home.crash();
    await home.listen();
    const after = await home.item();
    expect(after).toMatchObject({ payload: before.payload, request: before.request });
    expect(() => home.services.pending.answer(before.id, true)).toThrow("answered or withdrawn");
    home.services.pending.answer(after.id, true);
    expect(await asked).toMatchObject({ code: 0 });
  });

  test("that was given just before a crash does not run its command again", async () => {
    await using home = await InProcess.start();
    home.window();
    const asked = reload(home);
    home.services.pending.answer((await home.item()).id, true);
    home.crash();
    await home.listen();
    expect(await asked).toMatchObject({ code: 1, error: { message: expect.stringContaining("listener restarted") } });
  });
});

test("text for the clipboard is neither stored nor put in a notification", async () => {
  await using home = await InProcess.start();
  home.window();
  const copied = home.call(["copy"], { input: Buffer.from("hunter2") });
  const { id } = await home.item();
  await until(() => home.notified.length > 0);
  expect(JSON.stringify([home.store.pending.all(), home.notified])).not.toContain("hunter2");
  expect(home.services.pending.attachment(id)).toBe("hunter2");
  home.services.pending.answer(id, true);
  expect(await copied).toEqual({ code: 0, bytes: 7 });
});
