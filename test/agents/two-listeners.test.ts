import { expect, test } from "bun:test";
import { detach } from "../../src/client/detached.ts";
import { collect } from "../../src/collect/collect.ts";
import { InProcess } from "../support/in-process.ts";
import { forAll } from "../support/random.ts";
import { startTmux, tmuxTest } from "../support/tmux.ts";
import { verdictOn } from "../support/verdict.ts";
import { until } from "../support/wait.ts";

async function pair() {
  const first = await InProcess.start();
  return Object.assign([first, await first.beside()], { [Symbol.asyncDispose]: () => first[Symbol.asyncDispose]() });
}
const detached = async (home: InProcess, ...argv: string[]) => (await detach({ cwd: home.path, argv }, home.env)).id;
const journals = (both: InProcess[]) => both.flatMap(({ store }) => store.journal.from(0, 99));

test("both show a question, and of two answers at once, one is given and the other is told", async () => {
  await using both = await pair();
  const id = await detached(both[0], "ask", "Name?", "--text");
  await Promise.all(both.map((one) => one.item()));
  const fates = await Promise.allSettled(
    both.map(({ services: { pending } }, at) => {
      pending.answer(id, `from ${at}`);
      return pending.sent(id);
    }),
  );
  const won = fates.findIndex(({ status }) => status === "fulfilled");
  expect(fates[1 - won].reason.message).toContain("answered elsewhere");
  expect((await collect(id, 5, both[0].env)).stdout).toBe(`from ${won}\n`);
  await until(() => both[0].list(".cache/ovvi/agents").length + both[0].mail().length === 0);
  expect(journals(both)).toMatchObject([{ id, command: "ask", outcome: "ok" }]);
  expect(both.flatMap(({ notified }) => notified).length).toBeLessThan(2);
});

test("an answer that was kept, and comes second, is not delivered but goes to the inbox", async () => {
  await using both = await pair();
  const [first, second] = both;
  const id = await detached(first, "ask", "Name?", "--text");
  await Promise.all(both.map((one) => one.item()));
  first.machine.items.settle = () => new Promise(() => {});
  first.services.pending.answer(id, "A long and careful answer");
  first.crash();
  second.services.pending.answer(id, "Otter");
  expect((await collect(id, 5, first.env)).stdout).toBe("Otter\n");
  await first.listen();
  const entry = await until(() => first.store.inbox.all()[0]);
  expect(entry).toMatchObject({
    title: expect.stringContaining("too late"),
    body: expect.stringContaining("careful answer"),
  });
});

test("a winner that is killed before it hears so is not told that it lost", async () => {
  await using home = await InProcess.start();
  const id = await detached(home, "ask", "Ship?");
  const { settle } = home.machine.items;
  home.machine.items.settle = (params) => settle(params).then(() => new Promise(() => {}));
  home.services.pending.answer((await home.item()).id, "yes");
  expect((await collect(id, 5, home.env)).stdout).toBe("yes\n");
  home.crash();
  await home.listen();
  await until(() => home.services.pending.all().length === 0);
  expect([home.store.inbox.all(), journals([home]).length]).toEqual([[], 1]);
});

test("a review that one took is shown and decided by the other, on a card of its own", async () => {
  await using first = await InProcess.start();
  first.write("plan.md", "# Plan\n");
  const id = await detached(first, "review", "plan.md");
  await until(() => first.list(".cache/ovvi/agents").includes(`${id}.item`));
  first.services.reviews.put((await first.item()).payload.scope, {
    id: "c",
    path: first.at("plan.md"),
    side: "new",
    text: "Unsent",
  });
  const wake = first.sleep();
  const second = await first.beside();
  const item = await second.item();
  const { pane } = await second.services.reviews.cards.show(item);
  expect(pane.label).toEndWith(first.at("plan.md"));
  await second.services.reviews.send({ ...verdictOn(item, "changes"), note: "Shorter", by: "phone" });
  expect((await collect(id, 5, first.env)).stdout).toContain("Shorter");

  const stale = await first.item();
  const late = first.services.reviews.send({ ...verdictOn(stale, "approved"), note: "", by: "laptop" });
  await expect(late).rejects.toThrow("answered elsewhere");
  wake();
  expect(first.store.reviews.comments(stale.payload.scope)).toMatchObject([{ text: "Unsent" }]);
});

test("comments that the other's verdict has left out are in the inbox, which leads to a card with them", async () => {
  await using both = await pair();
  const [first, second] = both;
  const path = first.write("plan.md", "# Plan\n");
  const id = await detached(first, "review", "plan.md");
  const [item] = await Promise.all([first.item(), second.item()]);
  const { reviews, cardPlacer } = first.services;
  reviews.put(item.payload.scope, { id: "c", path, side: "new", text: "Too short" });
  await cardPlacer.close(await reviews.cards.show(item));
  second.services.pending.answerByVerb(id, "approve");
  const entry = await until(() => first.store.inbox.all()[0]);
  expect(entry).toMatchObject({ title: "The review has ended without your 1 comment", body: "Too short" });
  const card = reviews.cards.find(item);
  expect([entry.pane, reviews.scopes.of("local", card.label)]).toEqual([card.pane.id, item.payload.scope]);
});

test("a consent stays with its listener, and the other names it", async () => {
  await using first = await InProcess.start();
  first.window();
  const asked = first.call(["plugins", "reload"], { mailboxes: ["sandbox"] });
  const { id } = await first.item();
  const second = await first.beside();
  const other = await until(() => second.services.otherListeners.holding()[0]);
  expect(other).toMatchObject({ waiting: 1, held: [{ title: "Run this outside the sandbox?" }] });
  expect(second.services.pending.all()).toEqual([]);
  first.services.pending.answer(id, null);
  await asked;
});

test("whatever the order in which they read, sleep and restart, they reach the same state", async () => {
  const shown = ({ services: { agents, pending } }: InProcess) => ({
    agents: agents
      .all()
      // A seat only keeps a row in place in one listener's windows, and goes to the agent that it saw first.
      .map(({ seat: _, ...agent }) => ({ ...agent, items: agent.items.toSorted() }))
      .sort((a, b) => a.id.localeCompare(b.id)),
    items: pending
      .open()
      .map(({ id }) => id)
      .sort(),
  });
  await forAll(
    async (random) => {
      await using both = await pair();
      const [home] = both;
      const [wakes, waiting] = [[], []];
      const hook = (name: string, more = {}) => home.hook(name, { session_id: random.pick(["a", "b", "c"]), ...more });
      const tool = () => ({ tool_name: "Bash", tool_input: { command: random.pick(["make", "ls"]) } });
      // Long texts make the logs turn over.
      const words = () => `${random.text()}${"語".repeat(random.pick([0, 1900]))}`;
      const steps = [
        () => hook("UserPromptSubmit", { prompt: words() }),
        () => hook(random.pick(["Stop", "Stop", "StopFailure"]), { last_assistant_message: words() }),
        () => hook(random.pick(["SessionStart", "Interrupt", "SessionEnd", "Notification"])),
        () => hook("PostToolUse", tool()),
        () => hook("PermissionRequest", { ...tool(), agent_id: "helper" }),
        () => void waiting.push(hook("PermissionRequest", tool())),
        ({ services: { pending } }) =>
          pending
            .open()
            .slice(0, 1)
            .map(({ id }) => pending.answer(id, random.pick([{ behavior: "allow" }, null]))),
        ({ services: { agents } }) => agents.markSeen(random.pick(agents.all())?.id),
        () => Bun.sleep(random.below(4)),
      ];
      for (let step = 0; step < 150; step++) {
        const one = random.pick(both);
        const lot = random.below(40);
        if (lot === 0) {
          one.crash();
          await one.listen();
        } else if (lot === 1) wakes.push(one.sleep());
        else if (lot < 4) wakes.shift()?.();
        else await random.pick(steps)(one);
      }
      for (const wake of wakes) wake();
      await home.hook("Stop", { session_id: "last", last_assistant_message: "The last word" });
      const all = [...both, await home.beside()];
      const told = () => all.flatMap(({ store }) => store.inbox.all().filter(({ body }) => body === "The last word"));
      const agree = () => all.every((one) => Bun.deepEquals(shown(one), shown(home)));
      await until(() => told().length > 0 && agree(), undefined, 5000).catch(() => {});
      for (const one of all) expect(shown(one)).toEqual(shown(home));
      expect(told()).toHaveLength(1);
      for (const session_id of "abc") await home.hook("SessionEnd", { session_id });
      await Promise.all(waiting);
    },
    Number(process.env.OVVI_TEST_SEEDS ?? 6),
  );
});

tmuxTest("a listener to which tmux gave no answer finds the agent's pane later, as the other has", async () => {
  await using both = await pair();
  const [first, second] = both;
  const tmux = await startTmux(first);
  await Promise.all(both.map(({ services }) => services.coverage.survey()));
  first.machine.process.lineage = async () => [];
  second.machine.process.lineage = () => Promise.reject(new Error("no answer in time"));
  await first.hook("Stop", {}, { env: tmux.inPane() });
  const panes = () => both.map(({ services }) => services.agents.all().map(({ pane }) => pane?.pane));
  await until(() => panes().flat().length === 2);
  expect(panes()).toEqual([["%0"], [undefined]]);

  second.machine.process.lineage = first.machine.process.lineage;
  await until(() => second.services.coverage.survey().then(() => panes()[1][0]), "the pane");
  expect(panes()).toEqual([["%0"], ["%0"]]);
});
