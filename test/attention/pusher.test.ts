import { expect, test } from "bun:test";
import { OtherListeners } from "../../src/attention/other-listeners.ts";
import { Pusher } from "../../src/attention/pusher.ts";
import { checkPushes } from "../../src/cli/doctor/push.ts";
import { troubleWords } from "../../src/protocol/push-words.ts";
import { Home } from "../support/home.ts";
import { InProcess } from "../support/in-process.ts";
import { pushServer } from "../support/push-server.ts";
import { until } from "../support/wait.ts";

const NOON = Date.UTC(2025, 5, 2, 12);
const DAY = 24 * 3_600_000;

function news(agentId: string, more = {}) {
  return { title: "Finished", body: "", sender: { machineId: "m", confined: false, source: "", agentId, ...more } };
}
const question = (agentId: string, more = {}) => ({ ...news(agentId, more), title: "Question", urgent: true });

/** One listener's pusher, on a clock that the test moves. */
function listenerOf({ url }: { url: string }) {
  let stored: string | undefined;
  const storage = {
    read: () => stored,
    write(text: string) {
      stored = text;
    },
  };
  const config = () => ({ notifications: true, push: { url: listener.url }, window: {} });
  const start = () => new Pusher({ config, storage, now: () => listener.now, warn() {} });
  const listener = {
    url,
    now: NOON,
    pusher: start(),
    restart() {
      listener.pusher = start();
    },
    causes: () => listener.pusher.troubles().map(({ cause }) => cause),
    /** Sends until one is held back, or `most` have gone, and gives how many went. */
    async flood(make: (at: number) => object, most = 300) {
      let sent = 0;
      while (sent < most && (await listener.pusher.sendIfRoom(make(sent)))) sent++;
      return sent;
    },
  };
  return listener;
}

test("news leaves the last 100 of 250 pushes to what waits, and says once that it is held back", async () => {
  await using home = new Home();
  const phone = pushServer(home, 250);
  const listener = listenerOf(phone);
  await listener.pusher.sendIfRoom(news("first"));
  const flood = await Promise.all(Array.from({ length: 200 }, (_, at) => listener.pusher.sendIfRoom(news(`${at}`))));
  expect(flood.filter(Boolean)).toHaveLength(149);
  await phone.nth(151);
  expect(await listener.flood((at) => question(`${at}`), 99)).toBe(99);
  expect(phone.pushes.filter(({ title }) => title === "Fewer pushes until midnight UTC")).toHaveLength(1);
  expect([phone.refused, listener.pusher.troubles()]).toEqual([0, [{ cause: "news_held", since: NOON }]]);

  [phone.used, listener.now] = [0, NOON + DAY / 2];
  expect([listener.causes(), await listener.pusher.sendIfRoom(news("first"))]).toEqual([[], true]);
});

test("one agent's news, and the questions of a sandbox under many names, leave room for the others", async () => {
  await using home = new Home();
  const phone = pushServer(home, 50);
  const listener = listenerOf(phone);
  expect(await listener.flood(() => news("chatty"))).toBe(20);
  await phone.nth(21);
  listener.restart();
  expect(await listener.pusher.sendIfRoom(news("chatty"))).toBe(false);
  expect(await listener.pusher.sendIfRoom(news("quiet"))).toBe(true);
  expect(await listener.flood((at) => question(`${at}`, { confined: true }))).toBe(23);
  expect(await listener.pusher.sendIfRoom(question("chatty"))).toBe(true);
  expect(listener.causes()).toEqual(["news_held", "asker_held"]);
});

test("two listeners that draw on one allowance keep the same room", async () => {
  await using home = new Home();
  const phone = pushServer(home, 10);
  const [laptop, box] = [listenerOf(phone), listenerOf(phone)];
  await laptop.pusher.sendIfRoom(news("first"));
  expect(await box.flood((at) => news(`${at}`))).toBe(5);
  laptop.now += 60_000;
  expect(await laptop.pusher.sendIfRoom(news("last"))).toBe(false);
});

test("an ntfy that does not tell its count is taken to allow 250, across restarts, and what waits is not held", async () => {
  await using home = new Home();
  const phone = Object.assign(pushServer(home, 1000), { tells: false });
  const listener = listenerOf(phone);
  await listener.flood((at) => news(`${at}`), 20);
  listener.restart();
  expect(await listener.flood((at) => news(`${at}`))).toBe(130);
  expect(await listener.flood(() => question("one"), 110)).toBe(110);
});

test.each([
  ["an ntfy with its default limit", 17_280],
  ["a plain web hook", undefined],
])("%s gets every push, and nothing else", async (_name, limit) => {
  await using home = new Home();
  const phone = pushServer(home, limit);
  expect(await listenerOf(phone).flood(() => news("chatty"), 160)).toBe(160);
  expect(phone.pushes).toHaveLength(160);
});

test("a server whose limit is used up is sent nothing more until it has room", async () => {
  await using home = new Home();
  const phone = Object.assign(pushServer(home, 250), { used: 250 });
  const listener = listenerOf(phone);
  for (const one of [question("a"), question("b"), news("c")])
    await expect(listener.pusher.sendIfRoom(one)).rejects.toThrow("has used up its daily limit");
  expect([phone.refused, listener.causes()]).toEqual([1, ["used_up"]]);
  [phone.used, listener.now] = [0, NOON + 60_000];
  expect([await listener.pusher.sendIfRoom(question("a")), listener.causes()]).toEqual([true, []]);
});

test("a server that gets too many requests is left to what waits", async () => {
  await using home = new Home();
  const phone = Object.assign(pushServer(home), { status: 429 });
  const { pusher } = listenerOf(phone);
  await expect(pusher.sendIfRoom(question("a"))).rejects.toThrow("429");
  phone.status = 200;
  await expect(pusher.sendIfRoom(news("b"))).rejects.toThrow("429");
  await pusher.sendIfRoom(question("a"));
  expect(phone.pushes).toMatchObject([{ title: "Question" }]);
});

test("a failure keeps its start and its latest cause, until a push succeeds or the address changes", async () => {
  await using home = new Home();
  const phone = pushServer(home);
  const listener = listenerOf(phone);
  async function fail(status: number) {
    phone.status = status;
    await expect(listener.pusher.sendTest()).rejects.toThrow(`${status}`);
    listener.now += DAY;
    listener.restart();
    return listener.pusher.troubles();
  }
  expect(await fail(502)).toEqual([{ cause: "refused", status: 502, since: NOON }]);
  expect(await fail(403)).toEqual([{ cause: "denied", status: 403, since: NOON }]);

  const control = { troubles: async () => listener.pusher.troubles(), test: () => listener.pusher.sendTest() };
  phone.status = 200;
  expect(await checkPushes(phone, control, undefined)).toMatchObject([
    { status: "fail", detail: expect.stringMatching(/^pushes have failed since .*2025.*does not let ovvi post/) },
  ]);
  expect(await checkPushes(phone, control, {})).toMatchObject([{ status: "ok" }]);
  expect(listener.causes()).toEqual([]);

  await fail(404);
  listener.url += "-other";
  expect(listener.causes()).toEqual([]);
});

test("a listener learns that another's pushes fail, and that they work again", async () => {
  await using laptop = await InProcess.start();
  const phone = Object.assign(pushServer(laptop), { status: 401 });
  const { pusher } = (await laptop.beside(`name = "box"\n${phone.setting}`)).services;
  const told = () => laptop.services.otherListeners.pushTroubles();
  await pusher.sendTest().catch(() => {});
  expect(await until(() => told()[0])).toMatchObject({ cause: "denied", listener: expect.stringContaining("box") });
  phone.status = 200;
  await pusher.sendTest();
  await until(() => told().length === 0);
});

test("a listener of 0.2.0 that serves the same machine is reported, until it is upgraded", () => {
  const others = new OtherListeners();
  const old = { listener: "x", name: "devbox", agent_events: true, waiting: 0, waiting_here: 0 };
  others.put({ id: "m", name: "box" }, [old]);
  expect(others.pushTroubles().map((trouble) => troubleWords(trouble))).toMatchObject([
    { title: "the listener devbox (as box reports) runs an older ovvi", fix: expect.stringContaining("ovvi install") },
  ]);
  others.put({ id: "m", name: "box" }, [{ ...old, shared: 0 }]);
  expect(others.pushTroubles()).toEqual([]);
});

test("a trouble that a machine makes up is dropped unless it is sound", () => {
  const others = new OtherListeners();
  const sound = { cause: "busy", since: 1 };
  const lists = [[{ ...sound, cause: "x" }], [{ ...sound, since: 1e20 }], [{ ...sound, status: "x" }], "x"];
  for (const push_troubles of [...lists, Array(3).fill(sound)]) {
    others.put({ id: "m", name: "box" }, [{ listener: "x", push_troubles }]);
    expect([others.on("m").length, others.pushTroubles()]).toEqual([1, []]);
  }
});
