import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { promptRecord } from "../support/agent.ts";
import { type HerdrHere, Home } from "../support/home.ts";
import { untilState } from "../support/machines.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { freePort } from "../support/port.ts";
import { viaHost } from "../support/ssh.ts";
import { THIS_MACHINE } from "../support/system.ts";
import { until } from "../support/wait.ts";
import { identityOf, startAgentByHand } from "./agent.ts";
import { loadFixture, RELEASES } from "./fixture.ts";
import {
  agentsOf,
  approvalOf,
  chatTextsOf,
  diffOf,
  draftsOf,
  earlierTextOf,
  giveVerdict,
  lastRead,
  lastRoundOf,
  pluginPageOf,
  pluginStateOf,
  portsOf,
} from "./window.ts";

const json = async (home: Home, ...words: string[]) => (await home.ovvi([...words, "--json"])).json;

async function collect(home: Home, id: string) {
  const { code, json } = await home.ovvi(["wait", id, "--timeout", "10", "--json"]);
  return { code, ...json };
}

/** Puts what the release left into that home, with free ports. Its chat has gone, unless `identity` names the agent. */
async function restore(home: Home, version: string, identity = { TERMINAL: "gone", PROCESS: "NULL" }) {
  const [box, port, forwarded] = [await viaHost(home), freePort(), freePort()];
  const facts = loadFixture(home, version, { BOX: box.path, PORT: `${port}`, FORWARDED: `${forwarded}`, ...identity });
  /** Starts a listener, and gives the browser that the release had paired. */
  async function serve() {
    await home.serve();
    const viewer = await until(
      () => PairedWindow.connect({ port, credential: facts.credential }),
      "the paired browser",
    );
    home.defer(() => viewer.close());
    return viewer;
  }
  return { box, forwarded, facts, serve };
}

describe.each(RELEASES)("a listener in a home that $version left", ({ version, format }) => {
  const home = new Home();
  let forwarded: number;
  let facts: ReturnType<typeof loadFixture>;
  let box: Home;
  let herdr: HerdrHere;
  let chat: string;
  let viewer: PairedWindow;

  beforeAll(async () => {
    // For its two programs. The fixture replaces the config.
    home.fileDesktop();
    herdr = await home.herdr();
    chat = await startAgentByHand(home, herdr);
    const restored = await restore(home, version, await identityOf(herdr, chat));
    ({ box, forwarded, facts } = restored);
    viewer = await restored.serve();
  });
  afterAll(() => home[Symbol.asyncDispose]());

  /** For a test that changes what the others read. */
  function testInOwnHome(name: string, body) {
    test(name, async () => {
      await using own = new Home();
      const { facts, serve } = await restore(own, version);
      await body({ home: own, facts, viewer: await serve() });
    });
  }

  test("has the inbox, and knows how far it was read", async () => {
    expect(await json(home, "inbox")).toMatchObject(facts.printed.inbox);
    expect(lastRead(viewer)).toBe(1);
  });

  test("has the journal, and adds to its end", async () => {
    const { journal } = facts.printed;
    await home.ovvi(["info"]);
    await until(async () => (await home.journal()).slice(journal.length).some(({ command }) => command === "info"));
    expect((await home.journal()).slice(0, journal.length)).toMatchObject(journal);
  });

  test("keeps the browser paired, and lets in no other", async () => {
    await using again = await PairedWindow.connect(viewer.pass);
    expect(again.world.machines.map(({ name }) => name)).toEqual([THIS_MACHINE, "box"]);
    await expect(PairedWindow.connect({ ...viewer.pass, credential: "0".repeat(64) })).rejects.toBeDefined();
  });

  testInOwnHome("takes an answer to the open question, which wait collects", async ({ home, facts }) => {
    expect((await home.ovvi(["answer", facts.questions.open, "MySQL"])).code).toBe(1);
    expect((await home.ovvi(["answer", facts.questions.open, "Postgres"])).code).toBe(0);
    expect(await collect(home, facts.questions.open)).toMatchObject({ code: 0, answer: "Postgres", pane: "desk" });
  });

  test("gives wait the answers that nobody had collected", async () => {
    const { delivered, kept, dismissed } = facts.questions;
    expect(await collect(home, delivered)).toMatchObject({ code: 0, answer: "yes" });
    expect(await collect(home, kept)).toMatchObject({ code: 0, answer: "Otter" });
    expect(await collect(home, dismissed)).toMatchObject({ code: 1, error: { code: "declined" } });
  });

  testInOwnHome("has the desk's cards, and numbers a new one after them", async ({ home, facts }) => {
    for (const card of facts.printed.cards) expect(await json(home, "card", card.pane)).toMatchObject(card);
    expect(await json(home, "open", "project/plan.md", "--new")).toMatchObject({
      pane: format === 1 ? "desk:4" : "desk:5",
    });
  });

  test("connects the machine", async () => {
    expect(await untilState(home, "connected")).toMatchObject([{ id: facts.machine, name: "box" }]);
    expect(await until(async () => (await json(box, "info")).machine)).toBe("box");
  });

  test("has the approval of a page", async () => {
    expect(await approvalOf(viewer, "desk:2")).toBe("https://docs.invalid");
  });

  test("has the chat, with its view and its conversation", async () => {
    home.write(`.claude/projects/p/${facts.conversation}.jsonl`, `${JSON.stringify(promptRecord("Hello"))}\n`);
    const card = await home.ovvi(["card", chat, "--json"], herdr.inPane());
    expect(card.json).toMatchObject({ agent: "claude", chat: true, view: "tui" });
    expect(await chatTextsOf(viewer, chat)).toEqual(["Hello"]);
  });

  test("trusts the plugin, has its build and its card's state, and can build it again", async () => {
    expect((await json(home, "plugins")).find(({ id }) => id === "notes")).toMatchObject(facts.printed.plugin);
    expect(await pluginPageOf(viewer, "desk:3", "notes")).toBeString();
    expect(await pluginStateOf(viewer, "desk:3", "notes")).toEqual({ draft: "It's kept" });
    expect(await json(home, "plugins", "reload", "notes")).toMatchObject({ built: true, cards: 1 });
  });

  test("follows the config", async () => {
    await home.ovvi(["copy"], { stdin: "copied" });
    expect(home.read("clipboard")).toBe("copied");
  });

  if (format < 8) return;

  test("has the agents, the drafts and the forward", async () => {
    expect(agentsOf(viewer)).toEqual([
      { program: "claude", state: "done", text: "All done." },
      { program: "pi", state: "working", text: "" },
    ]);
    expect(draftsOf(viewer)).toEqual(["A note on the branch", "A note on the plan", "Perhaps both ✓"]);
    expect(await until(() => portsOf(viewer)[0])).toBe(forwarded);
  });

  test("has the devices, and the phone can still only answer", async () => {
    const devices = facts.printed.devices.map(({ last_used: _, ...rest }) => rest);
    expect(await json(home, "device", "list")).toMatchObject(devices);
    await using phone = await PairedWindow.connect({ ...viewer.pass, credential: facts.phone });
    expect(phone.world.scope).toBe("answer");
  });

  testInOwnHome("has each review's last round, and shows what has changed since", async ({ home, facts, viewer }) => {
    const { plan, branch } = facts.reviews;
    for (const { answered, open } of [plan, branch]) {
      const round = { verdict: "changes", note: "Not yet", comments: [{ text: "Sent" }] };
      expect(await lastRoundOf(viewer, open)).toMatchObject(round);
      expect(await collect(home, answered)).toMatchObject({ code: 0, ...round });
    }
    expect(await earlierTextOf(viewer, plan.open)).toBe("# Plan\n");
    const { pane } = await json(home, "open", "git", "project/shop", "reviewed");
    expect(await diffOf(viewer, pane)).toEndWith("-const TRIES = 300;\n+const TRIES = 30;\n");
  });

  testInOwnHome("sends the unsent comment with each verdict", async ({ home, facts, viewer }) => {
    for (const [name, place] of [
      ["plan", { path: "plan.md", line: 3, quote: "Retry." }],
      ["branch", { path: "shop/retry.ts", line: 1, quote: "const TRIES = 30;" }],
    ]) {
      const { open } = facts.reviews[name];
      expect(await giveVerdict(viewer, open, "approved")).toBe(name === "plan" ? "desk:1" : "desk:4");
      const comments = [{ ...place, text: "Unsent", suggestion: "Better" }];
      expect(await collect(home, open)).toMatchObject({ code: 0, verdict: "approved", comments });
    }
  });
});

test.each(RELEASES)(
  "inbox, log and answer work on a store of $version with no listener, and the next listener sends that answer",
  async ({ version }) => {
    await using home = new Home();
    const { printed, questions } = (await restore(home, version)).facts;
    expect(await json(home, "inbox")).toMatchObject(printed.inbox);
    expect(await home.journal()).toMatchObject(printed.journal);
    expect(await json(home, "answer", questions.open, "sqlite")).toMatchObject({
      id: questions.open,
      answer: "SQLite",
    });
    expect((await json(home, "inbox")).questions).toEqual([]);

    await home.serve();
    expect(await collect(home, questions.open)).toMatchObject({ code: 0, answer: "SQLite" });
  },
);
