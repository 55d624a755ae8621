import { expect, spyOn, test } from "bun:test";
import { lutimesSync, readlinkSync } from "node:fs";
import { Backoff } from "../../src/async/backoff.ts";
import { Changes } from "../../src/async/changes.ts";
import { Announcer } from "../../src/attention/announcer.ts";
import { Notifier } from "../../src/attention/notifier.ts";
import { OtherListeners } from "../../src/attention/other-listeners.ts";
import { Pusher } from "../../src/attention/pusher.ts";
import { itemSubject } from "../../src/attention/subject.ts";
import { claims } from "../../src/machine/local/agents/claims.ts";
import { Home } from "../support/home.ts";
import { InProcess } from "../support/in-process.ts";
import { pushServer } from "../support/push-server.ts";
import { until } from "../support/wait.ts";

const CLAIMS = ".cache/ovvi/claims";
const TIMES = { gather: 1, look: 5, left: 30, attended: 60_000, held: 5, firstRetry: 2, longestRetry: 10 };
const SENDER = { machineId: "m", machine: "box", session: "desk", pane: "desk", confined: false, source: "on box" };

function itemOf(id: string, more = {}) {
  const item = { id, ...SENDER, kind: "question", payload: { question: id }, request: { mailbox: "rpc", id }, ...more };
  return { ...itemSubject({ ...item, time: new Date().toISOString() }), told: true };
}

const news = (id: string) => ({ ...itemOf(id), notification: { ...itemOf(id).notification, urgent: false } });

/** The pushes of two listeners alone, on a quick clock. */
function pushing(home: Home, { limit = undefined } = {}) {
  const phone = pushServer(home, limit);
  const changes = new Changes();
  const state = { items: [], inUse: false, now: 0 };
  const warnings: string[] = [];
  let running = new AbortController();
  home.defer(() => running.abort());
  function restart() {
    running.abort();
    running = new AbortController();
    for (const listener of ["first", "second"]) {
      const config = () => ({
        notifications: true,
        push: { url: phone.url },
        window: { origin: "https://box.example" },
      });
      const now = () => state.now;
      const pusher = new Pusher({ config, now, storage: { read() {}, write() {} } });
      const notifier = new Notifier({ config, now, pusher, heldNotifications: { all: () => [] } });
      const context = {
        claims: claims(home.path, listener),
        notifier: listener === "first" || state.both ? notifier : { pushes: () => false },
        pusher,
        subjects: () => state.items,
        isPersonHere: () => state.inUse || state.elsewhere,
        isAtOwnWindow: () => state.inUse,
        changes,
        warn: (text: string) => warnings.push(text),
      };
      void new Announcer(context, TIMES).run(running.signal);
    }
  }
  function set(change: object) {
    Object.assign(state, change);
    changes.announce();
  }
  restart();
  const add = (...items) => set({ items: [...state.items, ...items] });
  const bodies = () => phone.pushes.map(({ body }) => body.split("\n")[0]);
  const finished = (count: number) =>
    until(
      () =>
        home.list(CLAIMS).filter((name) => readlinkSync(home.at(`${CLAIMS}/${name}`)) === "finished").length >= count,
    );
  return { phone, state, warnings, restart, set, add, bodies, finished };
}

test("a question's push is urgent and opens it; without details, no push has any text", async () => {
  await using home = await InProcess.start();
  const phone = pushServer(home);
  const settings = `${phone.setting}window = { origin = "https://box.example", port = 20001 }\n`;
  home.config(settings);
  await home.call(["notify", "Built"]);
  const asked = home.call(["ask", "Ship it?"]);
  const { id } = await home.item();
  await phone.nth(2);
  expect(phone.pushes).toMatchObject([
    { title: "Built", priority: undefined, click: "https://box.example/" },
    { title: "Question", priority: "high", click: `https://box.example/#item=${id}` },
  ]);

  home.config(`${settings}push.details = false\n`);
  const secret = home.call(["ask", "Use hunter2?"]);
  expect(await phone.nth(3)).toMatchObject({ title: "Something waits for you", body: "ovvi", priority: "high" });
  for (const item of home.services.pending.open()) home.services.pending.answer(item.id, "yes");
  await Promise.all([asked, secret]);
});

test("what was shown at the desk is pushed once the person has left, once, and only if it still waits", async () => {
  await using home = new Home();
  const { phone, set, add, restart, bodies, finished } = pushing(home);
  set({ inUse: true, items: [itemOf("answered"), itemOf("left")] });
  await Bun.sleep(0);
  set({ items: [itemOf("left")] });
  const leftAt = performance.now();
  set({ inUse: false });
  expect((await phone.nth(1)).at - leftAt).toBeGreaterThan(TIMES.left - 2);
  await finished(1);
  add(itemOf("unpushed"));
  restart();
  await phone.nth(2);
  expect(bodies()).toEqual(["left", "unpushed"]);
});

test("a failed push is tried again while its item waits, with one warning", async () => {
  await using home = new Home();
  const { phone, set, add, warnings, bodies } = pushing(home);
  phone.status = 503;
  add(itemOf("answered"), itemOf("waits"));
  await until(() => phone.refused >= 3);
  set({ items: [itemOf("waits")] });
  const before = phone.refused;
  await until(() => phone.refused > before + 1);
  phone.status = 200;
  await phone.nth(1);
  expect(bodies()).toEqual(["waits"]);
  expect(warnings).toEqual([expect.stringContaining("answered 503")]);
  // Each item's tries have one id, by which ntfy replaces a push that it had taken after all.
  expect([...new Set(phone.sequences)]).toEqual(Array(2).fill(expect.stringMatching(/^\w{1,64}$/)));
});

test("a new question does not wait out the pause after earlier failures", async () => {
  await using home = new Home();
  const { phone, add, bodies } = pushing(home);
  const next = spyOn(Backoff.prototype, "next").mockReturnValue(3_600_000);
  home.defer(() => next.mockRestore());
  phone.status = 503;
  add(news("finished"));
  await until(() => next.mock.calls.length > 0);
  phone.status = 200;
  add(itemOf("asked"));
  await phone.nth(2);
  expect(bodies()).toEqual(["asked", "finished"]);
});

test("late in the day news is dropped, and a sandbox's held question is pushed once there is room", async () => {
  await using home = new Home();
  const { phone, add, set, bodies, finished } = pushing(home, { limit: 5 });
  add(itemOf("first", { confined: true }));
  await finished(1);
  phone.used = 4;
  set({ now: 60_000 });
  add(news("finished"), itemOf("held", { confined: true }));
  await finished(2);
  add(itemOf("free"));
  await finished(3);
  expect(bodies()).toEqual(["first", "free"]);
  phone.used = 0;
  set({ now: 24 * 3_600_000 });
  await finished(4);
  expect(bodies()).toEqual(["first", "free", "held"]);
});

test("a flood is summed up, and a sandbox that has spent its pushes holds up nobody else's", async () => {
  await using home = new Home();
  const { phone, add, bodies } = pushing(home);
  add(...["a", "b", "c", "d"].map((id) => itemOf(id)));
  expect(await phone.nth(1)).toMatchObject({ title: "4 things need you on box", click: expect.stringMatching(/=a$/) });
  for (let count = 1; count <= 10; count++) {
    add(itemOf(`sandbox ${count}`, { confined: true }));
    await phone.nth(count + 1);
  }
  add(itemOf("held", { confined: true }), itemOf("free"));
  await phone.nth(12);
  expect(bodies().slice(11)).toEqual(["free"]);
});

test("a push that the limit held back goes out later", async () => {
  await using home = new Home();
  const { phone, add, set, bodies } = pushing(home);
  const ids = Array.from({ length: 15 }, (_, at) => `q${at}`);
  for (const [at, id] of ids.entries()) {
    add(itemOf(id));
    if (at === 10) set({ now: 60_000 });
    await phone.nth(at + 1);
  }
  expect(bodies()).toEqual(ids);
});

test("of two listeners that can push, one does, and it takes over from one that died with the claim", async () => {
  await using home = new Home();
  const { phone, add, set, restart, bodies } = pushing(home);
  await claims(home.path, "dead").take({ key: "push rpc stranded" });
  const [stranded] = home.list(CLAIMS);
  set({ both: true });
  restart();
  add(itemOf("stranded"), itemOf("a"), itemOf("b"));
  await phone.nth(2);
  lutimesSync(home.at(`${CLAIMS}/${stranded}`), 1, 1);
  await phone.nth(3);
  add(itemOf("last"));
  await phone.nth(4);
  expect([bodies().slice(0, 2).sort(), bodies().slice(2)]).toEqual([
    ["a", "b"],
    ["stranded", "last"],
  ]);
});

test("what waits is not pushed while you may be in its terminal, nor is news that reached a window in use", async () => {
  await using home = new Home();
  const { phone, set, add, bodies, finished } = pushing(home);
  set({ inUse: true, items: [news("seen at the desk")] });
  await finished(1);
  set({ inUse: false });
  add({ ...itemOf("attended"), isAttended: async () => true }, itemOf("last"));
  await phone.nth(1);
  expect(bodies()).toEqual(["last"]);
});

test("news is pushed if the listener that said the person was there had fallen asleep", async () => {
  await using home = new Home();
  const { phone, set, bodies } = pushing(home);
  await claims(home.path, "laptop").finish({ key: "push rpc before the lid closed" });
  set({ elsewhere: true, items: [news("before the lid closed"), news("after")] });
  await Bun.sleep(TIMES.left * 2);
  set({ elsewhere: false });
  await phone.nth(1);
  expect(bodies()).toEqual(["after"]);
});

test("a listener with a push address pushes, once, what a listener with none has told of", async () => {
  await using laptop = await InProcess.start();
  const phone = pushServer(laptop);
  laptop.window({ active: false });
  const box = await laptop.beside(phone.setting);
  const output = laptop.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: "rm -r" } });
  await laptop.hook("Stop", { session_id: "two", last_assistant_message: "Done." });
  await phone.nth(2);
  const consent = laptop.call(["plugins", "reload"], { mailboxes: ["sandbox"] });
  await phone.nth(3);
  for (const { id } of laptop.services.pending.open()) laptop.services.pending.answer(id, null);
  await Promise.all([output, consent, laptop.hook("Stop", { session_id: "three", last_assistant_message: "Last." })]);
  await laptop.call(["notify", "Tests pass"]);
  await phone.nth(5);
  expect(phone.pushes.map(({ title }) => title).sort()).toEqual([
    "Claude finished in shop",
    "Claude finished in shop",
    "Claude needs you in shop",
    "Run this outside the sandbox?",
    "Tests pass",
  ]);
  expect(box.notified).toEqual([]);
});

test("of another listener's presence, only an https origin becomes a link", () => {
  const others = new OtherListeners();
  const told = (claim: object) => {
    others.put({ id: "m", name: "box" }, [{ listener: "x", waiting: 1, ...claim }]);
    return others.holding();
  };
  expect(told({ origin: "https://box.example:8443" })).toMatchObject([{ origin: "https://box.example:8443" }]);
  for (const origin of ["javascript:alert(1)", "http://a.example", "https://a@b.example", "https://a.example/#x", 7])
    expect(told({ origin, name: {} })).toMatchObject([{ origin: undefined, name: undefined }]);
  for (const waiting of [0, -1, "many", undefined]) expect(told({ waiting })).toEqual([]);
});

test("what a listener held stays listed while it sleeps, until its deadline", () => {
  const [others, machine] = [new OtherListeners(), { id: "m", name: "box" }];
  const held = [Date.now() + 60_000, Date.now() - 1].map((deadline) => ({
    key: `${deadline}`,
    title: "Edit",
    source: "",
    deadline,
  }));
  others.put(machine, [{ listener: "x", rank: "in_use", waiting: 5, shared: 3, held }]);
  expect(others.holding()).toMatchObject([{ waiting: 2 }]);
  others.put(machine, []);
  expect(others.holding()).toMatchObject([{ waiting: 1, held: [held[0]], goneAt: expect.any(Number) }]);
  expect(others.on("m")[0].rank).toBe("headless");
});

test("a listener of 0.2.0 that goes with requests from this machine is pushed, and stays listed", async () => {
  await using home = await InProcess.start();
  const phone = pushServer(home);
  home.config(phone.setting);
  const { otherListeners } = home.services;
  otherListeners.put(home.machine, [{ listener: "x", name: "laptop", waiting: 3, waiting_here: 2 }]);
  otherListeners.put(home.machine, []);
  expect(await phone.nth(1)).toMatchObject({ title: "2 requests wait", body: expect.stringContaining("wake laptop") });
  expect(otherListeners.holding()).toMatchObject([{ waiting: 2 }]);
});

test("what a listener has announced is not announced again, though its machine never heard so", async () => {
  await using home = await InProcess.start();
  home.machine.claims.finish = () => Promise.reject(new Error("the link has dropped"));
  const asked = home.call(["ask", "Ship it?"]);
  await until(() => home.store.database.query("SELECT 1 FROM claims").get());
  home.crash();
  await home.listen();
  await until(() => home.list(CLAIMS).some((name) => readlinkSync(home.at(`${CLAIMS}/${name}`)) === "finished"));
  expect(home.notified).toHaveLength(1);
  home.services.pending.answer((await home.item()).id, "yes");
  await asked;
});
