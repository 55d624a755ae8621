import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { detach } from "../../src/client/detached.ts";
import { collect } from "../../src/collect/collect.ts";
import { exchange } from "../../src/machine/local/socket.ts";
import { RpcError } from "../../src/rpc/frames.ts";
import { HerdrWire } from "../../src/session/herdr/wire.ts";
import { InProcess } from "../support/in-process.ts";
import { age, fields, requestOf, Slot } from "../support/slot.ts";
import { THIS_MACHINE } from "../support/system.ts";
import { until } from "../support/wait.ts";

const ringOf = (...keys: string[]) => fields("ovvi-ring", "1", "pane=desk", ...keys);
const QUEUED = ringOf("detached=queued", "timeout=86400");
const titles = (home: InProcess) => home.store.inbox.all().map(({ title }) => title);
const detached = async (home: InProcess, ...argv: string[]) => (await detach({ cwd: "/", argv }, home.env)).id;
const full = (code: string) => Object.assign(new Error("the disk is full"), { code });

/** Makes the desk stick, as a frozen herdr does, until the returned function is called. */
function freezeDesk(home: InProcess) {
  const { promise, resolve } = Promise.withResolvers<void>();
  home.services.sessionIndex.session({ machine: "local", session: "desk" }).refresh = () => promise;
  return resolve;
}

/** Has the listener take requests and never hear that it did. */
function loseTakes(home: InProcess) {
  const { take } = home.machine.mailbox;
  home.machine.mailbox.take = (slot) => take(slot).then(() => new Promise(() => {}));
}

describe("a stuck session", () => {
  test("does not run a request whose take came back after its caller's timeout", async () => {
    await using home = await InProcess.start();
    const slot = new Slot(home).write("ring", ringOf("timeout=3")).write("tmp", requestOf("notify", "Late"));
    age(slot.path("tmp"), 4);
    expect((await slot.move("tmp", "req").answer()).code).toBe(4);
    expect(titles(home)).toEqual([]);
  });

  test("starts nothing for callers that have gone, and delays no other lane", async () => {
    await using home = await InProcess.start();
    const copied: string[] = [];
    home.services.desktop.copy = async (bytes) => copied.push(new TextDecoder().decode(bytes)) > 0;
    const thaw = freezeDesk(home);
    const post = (...argv: string[]) =>
      new Slot(home, "sandbox").write("in", "late").post(requestOf(...argv), ringOf("timeout=60"));
    const taken = (count: number) => until(() => home.mail().filter((name) => name.endsWith(".run")).length === count);
    const slots = Array.from({ length: 40 }, () => post("open", "."));
    await taken(40);
    slots.push(post("copy"));
    await taken(41);
    expect(await home.call(["copy"], { input: Buffer.from("prompt") })).toMatchObject({ code: 0 });

    const { awaited } = home.machine.mailbox;
    const gone = new Set<string>();
    home.machine.mailbox.awaited = async (slot) => (await awaited(slot)) || !gone.add(slot.id);
    for (const slot of slots) rmSync(slot.path("run"));
    await until(() => gone.size === 41);
    thaw();
    await until(() => home.store.journal.from(0, 99).length === 42);
    expect(copied).toEqual(["prompt"]);
    expect(home.services.sessionIndex.panes()).toEqual([]);
  });
});

describe("after a restart", () => {
  test("a detached question and notification that were taken arrive, and any other orphan fails", async () => {
    await using home = await InProcess.start();
    loseTakes(home);
    const [question, card] = [await detached(home, "ask", "Ship?"), await detached(home, "open", ".")];
    const told = await detached(home, "notify", "Finished");
    const waiting = home.call(["info"]);
    await until(() => home.mail().filter((name) => name.endsWith(".ticket")).length === 4);
    home.crash();
    await home.listen();

    home.services.pending.answer((await home.item()).id, "yes");
    expect(await collect(question, 9, home.env)).toMatchObject({ code: 0, stdout: "yes\n" });
    expect(await collect(card, 9, home.env)).toMatchObject({ code: 1, stderr: expect.stringContaining("restarted") });
    expect(await waiting).toMatchObject({ code: 1, error: { code: "failed" } });
    expect(await collect(told, 9, home.env)).toMatchObject({ code: 0 });
    await until(() => home.mail().length === 0);
    expect(titles(home)).toEqual(["Finished"]);
    expect(home.services.sessionIndex.panes()).toEqual([]);
  });

  test("a notification that was shown but not answered is not shown again", async () => {
    await using home = await InProcess.start();
    home.machine.mailbox.answer = () => new Promise(() => {});
    const id = await detached(home, "notify", "Once");
    await until(() => home.notified.length > 0);
    home.crash();
    await home.listen();
    expect(await collect(id, 9, home.env)).toMatchObject({ code: 0 });
    expect([titles(home), home.notified.length]).toEqual([["Once"], 1]);
  });

  test("another listener's request is left to it", async () => {
    await using home = await InProcess.start();
    home.crash();
    const slot = new Slot(home).write("ring", QUEUED).write("run", requestOf("notify", "Theirs"));
    slot.write("ticket", crypto.randomUUID());
    await home.listen();
    await home.call(["info"]);
    expect([slot.endings(), titles(home)]).toEqual([["ring", "run", "ticket"], []]);
  });

  test("a notification that was held back is still shown, and has the time of its sending", async () => {
    await using home = await InProcess.start();
    home.crash();
    const slot = new Slot(home).post(requestOf("notify", "Old news"), QUEUED);
    age(slot.path("req"), 3600);
    await home.listen();
    const [{ time }] = await until(() => home.store.inbox.all().length > 0 && home.store.inbox.all());
    expect(Math.round((Date.now() - Date.parse(time)) / 60_000)).toBe(60);
    home.crash();
    expect(home.notified).toEqual([]);
    await home.listen();
    await until(() => home.notified.length > 0);
    expect([home.notified[0].title, home.store.heldNotifications.all()]).toEqual(["Old news", []]);
  });
});

describe("what was accepted arrives", () => {
  test("200 queued questions all open, and only a caller that waits is refused", async () => {
    await using home = await InProcess.start();
    home.crash();
    for (let n = 0; n < 200; n++) new Slot(home).post(requestOf("ask", `${n}?`), QUEUED);
    await home.listen();
    await until(() => home.services.pending.open().length === 200);
    expect(await home.call(["ask", "More?"])).toMatchObject({ error: { code: "rate_limited" } });
    expect(await home.call(["ask", "x".repeat(4001)])).toMatchObject({ error: { code: "bad_argument" } });

    void home.call(["ask", "From a sandbox?"], { mailboxes: ["sandbox"], timeout: 5 }).catch(() => {});
    await until(() => home.services.pending.oldest(50).some(({ confined }) => confined));
    await until(() => home.notified.some(({ title }) => title === `200 things need you on ${THIS_MACHINE}`));
  });

  test("two detached notifications in a row are both in the inbox", async () => {
    await using home = await InProcess.start();
    for (const title of ["One", "Two"]) {
      expect(await collect(await detached(home, "notify", title), 9, home.env)).toMatchObject({ code: 0 });
    }
    expect(titles(home)).toEqual(["One", "Two"]);
  });

  test("an agent that needs the person is told of at once, and by itself", async () => {
    await using home = await InProcess.start();
    for (const title of ["Finished", "Finished again"])
      new Slot(home).post(requestOf("notify", title), ringOf("detached=left"));
    await until(() => titles(home).length === 2);
    await home.hook("Notification", { message: "May I?" });
    await until(() => home.notified.length === 2);
    expect(home.notified[1].title).toBe("Claude needs you in shop");
  });

  test("an answer waits for room in the mailbox", async () => {
    await using home = await InProcess.start();
    const id = await detached(home, "ask", "Ship?");
    const { settle } = home.machine.items;
    let refusals = 2;
    home.machine.items.settle = (params) => (refusals-- > 0 ? Promise.reject(full("ENOSPC")) : settle(params));
    home.services.pending.answer((await home.item()).id, "no");
    expect(await home.services.pending.sent(id)).toBe(false);
    expect(home.services.pending.kept()).toMatchObject([{ id }]);
    expect(await collect(id, 9, home.env)).toMatchObject({ code: 0, stdout: "no\n" });
  });

  test("with the store full, a detached notification still shows, and reaches the inbox once there is room", async () => {
    await using home = await InProcess.start();
    const { database } = home.store;
    database.run(`PRAGMA max_page_count = ${database.query("PRAGMA page_count").values()[0][0]}`);
    const told = await detached(home, "notify", "Finished", "x".repeat(20_000));
    await until(() => home.notified.length > 0);
    expect([titles(home), home.mail().some((name) => name.endsWith(".run"))]).toEqual([[], true]);
    database.run("PRAGMA max_page_count = 100000");
    await collect(told, 9, home.env);
    expect(titles(home)).toEqual(["Finished"]);
  });

  test("a question that met a full store is stored once there is room", async () => {
    await using home = await InProcess.start();
    const { database, pending } = home.store;
    database.run(`PRAGMA max_page_count = ${database.query("PRAGMA page_count").values()[0][0]}`);
    const id = await detached(home, "ask", "x".repeat(4000));
    await home.item();
    expect(pending.all()).toEqual([]);
    database.run("PRAGMA max_page_count = 100000");
    await until(() => pending.all().some((record) => record.id === id));
  });

  test("with the store full, a question is asked and answered, and a stop leaves a notification to the next run", async () => {
    await using home = await InProcess.start();
    home.store.database.run(`PRAGMA max_page_count = ${home.store.database.query("PRAGMA page_count").values()[0][0]}`);
    const id = await detached(home, "ask", "x".repeat(4000));
    home.services.pending.answer((await home.item()).id, "yes");
    expect(await collect(id, 9, home.env)).toMatchObject({ code: 0, stdout: "yes\n" });
    expect(home.warnings.join()).toContain("cannot store");

    await detached(home, "notify", "Finished", "x".repeat(20_000));
    await until(() => home.notified.length === 2);
    await home.stop();
    await home.listen();
    await until(() => titles(home).includes("Finished"));
  });
});

describe("a command that a fault stops says where the fault is", () => {
  test("a full store is the listener's, and not the caller's disk", async () => {
    await using home = await InProcess.start();
    const { database } = home.store;
    database.run(`PRAGMA max_page_count = ${database.query("PRAGMA page_count").values()[0][0]}`);
    // The first few cards fit in the pages that the store has.
    const error = await until(async () => {
      const folder = crypto.randomUUID().repeat(6);
      return (await home.call(["open", home.write(`${folder}/${folder}/plan.md`, "")])).error;
    });
    expect(error).toEqual({ code: "failed", message: expect.stringContaining("the listener's disk is full") });
  });

  test("a cut link is named, and leaves in doubt whether the command ran", async () => {
    await using home = await InProcess.start();
    Object.defineProperties(home.machine, { remote: { value: true }, name: { value: "devbox" } });
    home.machine.files.stat = () => Promise.reject(new RpcError("closed", "the connection closed"));
    expect((await home.call(["open", home.write("plan.md", "")])).error).toEqual({
      code: "failed",
      message: "the listener's link to devbox was cut (the connection closed); the command may or may not have run",
    });
  });

  test("a herdr that has gone is named", async () => {
    await using home = new InProcess();
    const wire = new HerdrWire({ socket: { exchange } }, home.at("herdr.sock"));
    await expect(wire.call("pane.get", { pane_id: "w1:p1" })).rejects.toThrow(`no herdr answers at ${wire.socket}`);
  });
});

test("a flood erases only its own machine's inbox entries, and hides no other's", async () => {
  await using home = await InProcess.start();
  const { inbox } = home.store;
  const entry = { time: "", machine: "", session: "", pane: "", agent: null, source: "", body: "", request: null };
  inbox.add({ ...entry, machineId: "quiet", confined: false, title: "Kept" });
  inbox.add({ ...entry, machineId: "loud", confined: false, title: "Kept too" });
  for (let n = 0; n < 1010; n++) inbox.add({ ...entry, machineId: "loud", confined: true, title: String(n) });
  expect(titles(home).slice(0, 3)).toEqual(["Kept", "Kept too", "12"]);
  expect(inbox.latest(4).map(({ title }) => title)).toEqual(["Kept", "Kept too", "1008", "1009"]);
});
