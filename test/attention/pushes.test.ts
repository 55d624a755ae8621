import { expect, test } from "bun:test";
import { allWaiting } from "../../src/agents/waiting.ts";
import { Changes } from "../../src/async/changes.ts";
import { OtherListeners } from "../../src/attention/other-listeners.ts";
import { WaitingPushes } from "../../src/attention/waiting-pushes.ts";
import { Home } from "../support/home.ts";
import { InProcess } from "../support/in-process.ts";
import { pushServer } from "../support/push-server.ts";
import { until } from "../support/wait.ts";

const TIMES = { gather: 1, look: 5, left: 30, attended: 60_000, firstRetry: 2, longestRetry: 10, spacing: 60_000 };
const SENDER = { machineId: "m", machine: "box", session: "desk", pane: "desk", confined: false, source: "on box" };

function itemOf(id: string, more = {}) {
  return { id, ...SENDER, kind: "question", payload: { question: id }, request: { mailbox: "rpc", id }, ...more };
}

/** The pushes alone, on a quick clock. */
function pushing(home: Home, times = {}) {
  const phone = pushServer(home);
  const changes = new Changes();
  const state = { items: [], agents: [], inUse: false, stored: [] };
  const warnings: string[] = [];
  let running = new AbortController();
  home.defer(() => running.abort());
  function restart() {
    running.abort();
    running = new AbortController();
    const context = {
      config: () => ({ notifications: true, push: { url: phone.url }, window: { origin: "https://box.example" } }),
      waiting: () => allWaiting(state.items, state.agents),
      sources: [changes],
      windows: { changes, inUse: () => state.inUse },
      records: { read: () => state.stored, write: (stored) => Object.assign(state, { stored }) },
      warn: (text: string) => warnings.push(text),
    };
    void new WaitingPushes(context, { ...TIMES, ...times }).run(running.signal);
  }
  function set(change: Partial<typeof state>) {
    Object.assign(state, change);
    changes.announce();
  }
  restart();
  const add = (...items) => set({ items: [...state.items, ...items] });
  const bodies = () => phone.pushes.map(({ body }) => body.split("\n")[0]);
  return { phone, state, warnings, restart, set, add, bodies };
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
  await until(() => home.store.pushed.read().length === 1);

  home.config(`${settings}push.details = false\n`);
  const secret = home.call(["ask", "Use hunter2?"]);
  expect(await phone.nth(3)).toMatchObject({ title: "Something waits for you", body: "ovvi", priority: "high" });
  for (const item of home.services.pending.open()) home.services.pending.answer(item.id, "yes");
  await Promise.all([asked, secret]);
});

test("what was shown at the desk is pushed once the person has left, once, and only if it still waits", async () => {
  await using home = new Home();
  const { phone, state, set, add, restart, bodies } = pushing(home);
  set({ inUse: true, items: [itemOf("answered"), itemOf("left")] });
  set({ items: [itemOf("left")] });
  const leftAt = performance.now();
  set({ inUse: false });
  expect((await phone.nth(1)).at - leftAt).toBeGreaterThan(TIMES.left - 2);
  await until(() => state.stored.length === 1);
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
  const { phone, add, bodies } = pushing(home, { spacing: 40 });
  const ids = Array.from({ length: 15 }, (_, at) => `q${at}`);
  for (const [at, id] of ids.entries()) {
    add(itemOf(id));
    await phone.nth(at + 1);
  }
  expect(bodies()).toEqual(ids);
});

test("an agent that needs you is pushed once with its permission, and not while you may be in its terminal", async () => {
  await using home = new Home();
  const { phone, state, set, add, bodies } = pushing(home);
  const plain = { title: "Claude", state: "needs_you", cwd: "/shop", sender: SENDER, since: Date.now(), told: true };
  const agent = (key: string, more = {}) => ({ ...plain, key, text: key, ...more });
  set({
    agents: [agent("asks"), agent("attended", { told: false }), agent("forgotten", { told: false, since: 1 })],
    items: [itemOf("p", { kind: "permission", payload: { agent: "asks", title: "Allow?", summary: "rm -r" } })],
  });
  await until(() => state.stored.length === 3);
  set({ items: [] });
  add(itemOf("last"));
  await phone.nth(3);
  expect(bodies()).toEqual(["rm -r", "forgotten", "last"]);
  expect(phone.pushes[1]).toMatchObject({ title: "Claude needs you in shop", priority: "high" });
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

test("an always-on listener pushes that a laptop has gone with requests from its machine", async () => {
  await using home = await InProcess.start();
  const phone = pushServer(home);
  home.config(`name = "box"\n${phone.setting}`);
  const laptop = { listener: "x", name: "laptop", waiting: 3, waiting_here: 2 };
  home.services.otherListeners.put(home.machine, [laptop]);
  home.window({ active: false });
  expect(await phone.nth(1)).toMatchObject({ title: expect.stringMatching(/^2 requests wait on laptop/) });
  expect(home.services.otherListeners.holding()).toEqual([]);
});
