import { afterEach, describe, expect, test } from "bun:test";
import { Changes } from "../../src/async/changes.ts";
import type { Machine } from "../../src/machine/machine.ts";
import type { Target } from "../../src/session/asker.ts";
import type { IncomingRequest } from "../../src/session/provider.ts";
import { Sessions } from "../../src/session/sessions.ts";
import type { Desks } from "../../src/store/desks.ts";
import { until } from "../support/wait.ts";

const DEFAULT = "/config/herdr/herdr.sock";
const WORK = "/config/herdr/sessions/work/herdr.sock";
const UNLISTED = "/elsewhere/own.sock";
const PLACEMENT = { near: "desk", way: "right", cwd: "/shop", owner: "claude" } as const;

let stop: AbortController;
afterEach(() => stop.abort());

/** A machine in memory. Each of its sockets is a herdr with the one pane w1:p1, and discovery finds two of them. */
function setUp({ servesDesk = false, stored = undefined as string | undefined } = {}) {
  stop = new AbortController();
  const [dialled, announced, tokens] = [new Set<string>(), [] as string[], new Map<string, string>()];
  const [links, dead, hangUp] = [new Map<string, string>(), new Set<string>(), new Changes()];
  async function* exchange({ path, greeting }: { path: string; greeting: Buffer }, signal: AbortSignal) {
    dialled.add(path);
    if (dead.has(path)) throw new Error("ECONNREFUSED");
    const { method, params } = JSON.parse(greeting.toString());
    if (method === "events.subscribe") return await hangUp.next(signal);
    const pane = {
      pane_id: "w1:p1",
      tab_id: "w1:t1",
      workspace_id: "w1",
      tokens: { "ovvi-req": tokens.get(path) ?? "" },
    };
    const result = { pane, panes: [pane], snapshot: { workspaces: [], tabs: [], layouts: [], panes: [pane] } };
    const missing = method === "pane.get" && params.pane_id !== pane.pane_id;
    yield Buffer.from(`${JSON.stringify(missing ? { error: { code: "pane_not_found", message: "" } } : { result })}\n`);
  }
  const listed = [
    { name: "default", socket: DEFAULT },
    { name: "work", socket: WORK },
  ];
  const sockets = async () => listed;
  const files = { stat: async ({ path }) => ({ real: links.get(path) ?? path }) };
  const machine = { id: "m", name: "devbox", roundTripMs: 0, files, herdr: { sockets }, socket: { exchange } };
  const desks = {
    read: () => stored,
    write: (_machine: string, json: string) => {
      stored = json;
    },
  };
  const sessions = new Sessions(machine as unknown as Machine, {
    desks: desks as unknown as Desks,
    config: () => ({ tmux: true }),
    servesDesk,
    requestAnnounced: (id) => announced.push(id),
    signal: stop.signal,
  });
  const ask = (request: Partial<IncomingRequest>) =>
    sessions.findAsker({
      id: crypto.randomUUID(),
      confined: false,
      mustDeliver: false,
      takeBy: Date.now() + 3000,
      ...request,
    });
  return { sessions, ask, dialled, announced, tokens, listed, links, dead, hangUp, desk: sessions.all()[0] };
}

const nameOf = (target?: Target) => target && `${target.session.kind} ${target.session.name}/${target.pane.id}`;

describe("recognising an asker", () => {
  test.each([
    [{ pane: "w1:p1" }, "herdr default/w1:p1"],
    [{ pane: "w1:p1", session: "work" }, "herdr work/w1:p1"],
    [{ pane: "w1:p1", session: "default", socket: WORK }, "herdr work/w1:p1"],
    [{ pane: "desk" }, "desk desk/desk"],
  ])("the ring %j is from %s", async (ring, expected) => {
    expect(nameOf(await setUp().ask({ ring }))).toBe(expected);
  });

  test.each([{ pane: "w9:p9" }, { pane: "w1:p1", session: "gone" }, { pane: "desk:7" }])(
    "the ring %j is left alone, unless its request must be delivered",
    async (ring) => {
      const { ask } = setUp({ servesDesk: true });
      expect(await ask({ ring })).toBeUndefined();
      expect(nameOf(await ask({ ring, mustDeliver: true }))).toBe("desk desk/desk");
    },
  );

  test.each([
    [true, "desk desk/desk"],
    [false, undefined],
  ])("with servesDesk %p, a ring with no pane is from %p", async (servesDesk, expected) => {
    expect(nameOf(await setUp({ servesDesk }).ask({ ring: {}, mustDeliver: true }))).toBe(expected);
  });

  test("a token names the pane with no ring, wins over a ring, and is announced once", async () => {
    const { sessions, ask, tokens, announced } = setUp();
    const id = crypto.randomUUID();
    await sessions.discover();
    tokens.set(WORK, id);
    expect(nameOf(await ask({ id }))).toBe("herdr work/w1:p1");
    expect(nameOf(await ask({ id, ring: { pane: "desk" } }))).toBe("herdr work/w1:p1");
    for (const session of sessions.all()) await session.refresh?.();
    expect(announced).toEqual([id]);
  });

  test("only an unconfined ring leads to a socket of any name, whose session gets a free name", async () => {
    const { sessions, ask, dialled } = setUp();
    const ring = { pane: "w1:p1", socket: UNLISTED };
    await sessions.discover();
    expect(await ask({ ring, confined: true })).toBeUndefined();
    expect(dialled.has(UNLISTED)).toBe(false);
    expect(nameOf(await ask({ ring }))).toBe("herdr default-2/w1:p1");
  });
});

describe("joining herdr's servers", () => {
  const OTHER = "/other/herdr/herdr.sock";
  const ringAt = (socket: string) => ({ pane: "w1:p1", socket });
  const hundred = Array.from({ length: 100 }, (_, at) => `/sandbox/sessions/s${at}/herdr.sock`);
  const namesIn = (sessions: Sessions) =>
    Object.fromEntries(sessions.all().flatMap(({ socket, name }) => (socket ? [[socket, name]] : [])));

  test("confined rings lead only to what is discovered", async () => {
    const { ask, dialled } = setUp();
    await Promise.all(hundred.map((socket) => ask({ ring: ringAt(socket), confined: true })));
    expect(nameOf(await ask({ ring: ringAt(WORK), confined: true }))).toBe("herdr work/w1:p1");
    expect([...dialled]).toEqual([WORK]);
  });

  test.each([true, false])("a link to a server is that server's session (confined: %p)", async (confined) => {
    const { sessions, ask, links, dialled } = setUp();
    links.set(OTHER, WORK);
    await sessions.discover();
    expect(nameOf(await ask({ ring: ringAt(OTHER), confined }))).toBe("herdr work/w1:p1");
    expect([...dialled]).toEqual([DEFAULT, WORK]);
  });

  test("rings at once stop at the limit, and leave room for what is discovered", async () => {
    const { sessions, ask } = setUp();
    await Promise.all(hundred.map((socket) => ask({ ring: ringAt(socket) })));
    expect(Object.keys(namesIn(sessions))).toHaveLength(64);
    expect(nameOf(await ask({ ring: ringAt(WORK) }))).toBe("herdr work/w1:p1");
  });

  test("dead sockets take neither the room nor the name of a live one", async () => {
    const { sessions, listed, dead } = setUp();
    listed.unshift(...hundred.map((socket) => ({ name: "default", socket })));
    for (const socket of hundred) dead.add(socket);
    await sessions.discover();
    expect(namesIn(sessions)).toEqual({ [DEFAULT]: "default", [WORK]: "work" });
  });

  test("two found at once get different names, and keep them whichever comes back first", async () => {
    const { sessions, listed, hangUp } = setUp();
    listed.push({ name: "default", socket: OTHER });
    const names = { [DEFAULT]: "default", [WORK]: "work", [OTHER]: "default-2" };
    await sessions.discover();
    expect(namesIn(sessions)).toEqual(names);
    hangUp.announce();
    await until(() => sessions.all().length === 1, "the sessions to end");
    listed.reverse();
    await sessions.discover();
    expect(namesIn(sessions)).toEqual(names);
  });
});

describe("finding the pane that a word names", () => {
  async function find(word: string, ring = { pane: "desk", session: "" }) {
    const { sessions, ask, desk } = setUp();
    await desk.add({}, PLACEMENT);
    return sessions.findPane(word, (await ask({ ring })) as Target);
  }

  test.each([
    ["w1:p1", "herdr default/w1:p1"],
    ["work/w1:p1", "herdr work/w1:p1"],
    ["desk:1", "desk desk/desk:1"],
  ])("from the desk, %s is %s", async (word, expected) => {
    expect(nameOf(await find(word))).toBe(expected);
  });

  test("from herdr, a bare pane is in the asker's own session", async () => {
    expect(nameOf(await find("w1:p1", { pane: "w1:p1", session: "work" }))).toBe("herdr work/w1:p1");
  });

  test.each([
    ["w9:p9", "pane w9:p9 is not in herdr session default"],
    ["gone/w1:p1", "no herdr session gone runs on devbox"],
    ["desk:2", "pane desk:2 is not on the desk"],
  ])("%s is not found", async (word, message) => {
    await expect(find(word)).rejects.toMatchObject({ code: "pane_not_found", message });
  });

  test.each(["", "desk", "desk:x", "work/desk:1", "w1:t1"])("%j is no pane", async (word) => {
    const message = `"${word}" is not a pane; write w1:p3, <session>/w1:p3, %3 or desk:2`;
    await expect(find(word)).rejects.toMatchObject({ code: "bad_argument", message });
  });
});

describe("the desk", () => {
  test("cards placed near a pane of another session share their asker's tab", async () => {
    const { desk } = setUp();
    const add = () => desk.add({}, { ...PLACEMENT, near: "%3" });
    expect([await add(), await add()].map(({ id, tab }) => [id, tab])).toEqual([
      ["desk:1", "desk:t1"],
      ["desk:2", "desk:t1"],
    ]);
  });

  test("stored JSON of the wrong shape is refused, with the field's name", () => {
    const stored = JSON.stringify({
      last: 1,
      tabs: [{ id: "desk:t1", folder: "/", layout: { type: "pane" } }],
      labels: {},
    });
    expect(() => setUp({ stored })).toThrow("the stored desk: tabs.0.layout.pane_id should be");
  });
});
