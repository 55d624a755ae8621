// The outbox and the courier. This process stands in for an agent and for its extension.
import { expect, test } from "bun:test";
import { closeSync, constants, openSync, rmSync, utimesSync } from "node:fs";
import { queueNextMessage } from "../../src/agents/codex/local/queue.ts";
import { COURIER_TIMES } from "../../src/agents/messages/courier.ts";
import { AgentLog } from "../../src/client/agent-log.ts";
import { Outbox } from "../../src/client/outbox.ts";
import { callerPid } from "../../src/client/processes.ts";
import { sweepMessages } from "../../src/machine/local/agents/messages.ts";
import { logName } from "../../src/protocol/agent-log.ts";
import { InProcess } from "../support/in-process.ts";
import { forAll } from "../support/random.ts";
import { THIS_MACHINE } from "../support/system.ts";
import { until } from "../support/wait.ts";

Object.assign(COURIER_TIMES, { look: 50, grace: 200, taking: 400 });
const FOLDER = ".cache/ovvi/messages";
/** The process that a hook in this one takes for its agent. */
const PID = callerPid();

function listen(home: InProcess) {
  home.write(`${FOLDER}/.keep`, "");
  const path = home.at(`${FOLDER}/${PID}.1.bell`);
  Bun.spawnSync(["mkfifo", path]);
  const descriptor = openSync(path, constants.O_RDWR);
  home.defer(() => closeSync(descriptor));
}

async function withAgent(program = "claude") {
  const home = await InProcess.start();
  if (program === "claude") listen(home);
  await home.hook("UserPromptSubmit", { prompt: "Work" }, { agent: program });
  const { id } = await until(() =>
    home.services.messages.agents().find(({ channel }) => !/none|unknown/.test(channel.kind)),
  );
  return Object.assign(home, { agent: id, outbox: new Outbox(home.path) });
}

const send = (home: InProcess, agent: string, text: string, id = crypto.randomUUID()) =>
  home.services.messages.send({ id, agent, text });
const stands = (home: InProcess, message, state: string) =>
  until(
    () => home.services.messages.view(message)?.state === state && home.services.messages.view(message),
    `a message to be ${state}`,
  );
const stored = (home: InProcess, { id }) => until(() => home.list(FOLDER).some((name) => name.startsWith(id)));
const take = ({ outbox }, session = "one") => outbox.claim("extension", PID, session).map(({ text }) => text);

test("a message waits on the machine, where either listener can take it back until the agent has it", async () => {
  await using home = await withAgent();
  const other = await home.beside();
  const messages = [];
  for (const text of ["first\r\n\tline\x1b[201~", "second", "x".repeat(100_000)])
    messages.push(await send(home, home.agent, text));
  await stands(other, messages[2], "waiting");
  expect(await other.services.messages.takeBack(messages[2])).toHaveLength(100_000);
  await other.services.messages.discard(messages[2]);

  expect(take(home, "another session")).toEqual([]);
  expect(home.outbox.claim("extension", PID + 1)).toEqual([]);
  expect(take(home)).toEqual(["first\n\tline\\x1b[201~", "second"]);
  expect(await stands(other, messages[0], "handed_over")).toMatchObject({ isOurs: false });
  await expect(other.services.messages.takeBack(messages[0])).rejects.toThrow("too late");
  expect([home.notified, other.notified]).toEqual([[], []]);
});

test("an id is sent once, also after it is delivered and its text has gone, and by another listener", async () => {
  await using home = await withAgent();
  const message = await send(home, home.agent, "once");
  await send(home, home.agent, "once", message.id);
  await stored(home, message);
  expect(take(home)).toEqual(["once"]);
  home.outbox.move(message.id, ["handed"], "delivered");
  sweepMessages(home.path, Date.now() + 3_600_000);
  expect(home.read(`${FOLDER}/${message.id}.delivered`)).toBe("");
  const other = await home.beside();
  await until(() => other.services.messages.agents()[0]?.channel.kind === "mod");
  await send(other, home.agent, "once", message.id);
  await until(() => other.store.messages.all().length === 0);
  expect(take(home)).toEqual([]);
});

test("what cannot be sent is refused with its cause, and nothing is stored", async () => {
  await using home = await withAgent();
  const refusal = (text: string, agent = home.agent) => send(home, agent, text).catch(({ message }) => message);
  expect(await refusal(" \n")).toContain("empty");
  expect(await refusal("x".repeat(100_001))).toContain("100,000");
  expect(await refusal("/compact")).toContain("is a command");
  expect(await refusal("!ls")).toContain("cannot type into this agent's terminal");
  expect(await refusal("/etc/hosts is wrong")).toContain("begins with a slash");
  expect(await refusal("Hello", "nobody")).toContain("has quit");
  expect(home.services.messages.outboxes.all()).toEqual([]);
  for (let n = 0; n < 20; n++) await send(home, home.agent, `${n}`);
  expect(await refusal("One more")).toContain("20 messages");
});

test("an agent with no channel says how to get one, and a sandbox cannot pass for an agent that has one", async () => {
  await using home = await InProcess.start();
  await home.hook("Stop");
  const bare = await until(() => home.services.messages.agents().find(({ channel }) => channel.kind === "none"));
  await expect(send(home, bare.id, "Hello")).rejects.toThrow("ovvi setup claude --write");

  listen(home);
  const line = new AgentLog(home.path, "rpc", logName("claude", "one")).events()[0];
  new AgentLog(home.path, "sandbox", logName("claude", "one")).append(line);
  const forged = { text: "Forged", to: { program: "claude", session: "one", process: { pid: PID } }, time: 1 };
  home.write(`.cache/ovvi/sandbox/${crypto.randomUUID()}.waiting`, JSON.stringify(forged));
  const kinds = () => home.services.messages.agents().map(({ confined, channel }) => `${confined} ${channel.kind}`);
  await until(() => kinds().sort().join() === "false mod,true none");
  const confined = home.services.messages.agents().find((agent) => agent.confined);
  await expect(send(home, confined.id, "Hello")).rejects.toThrow("sandbox");
  expect(new Outbox(home.path).claim("extension", PID)).toEqual([]);
});

test("a message that Escape dropped is held, with those behind it, until the next prompt", async () => {
  await using home = await withAgent();
  const first = await send(home, home.agent, "first");
  await stored(home, first);
  take(home);
  home.outbox.move(first.id, ["handed"], "held", { why: "Claude was stopped." });
  const second = await send(home, home.agent, "second");
  await stored(home, second);
  expect(await stands(home, first, "held")).toMatchObject({ why: "Claude was stopped.", isOurs: true });
  expect(take(home)).toEqual([]);
  await home.hook("UserPromptSubmit", { prompt: "Go on" });
  expect(take(home)).toEqual(["first", "second"]);
});

test("when the conversation ends, its messages come back, reach no other, and are told of once", async () => {
  await using home = await withAgent();
  const other = await home.beside();
  const [queued, handed] = [await send(home, home.agent, "queued"), await send(home, home.agent, "handed")];
  await stored(home, handed);
  take(home);
  const waiting = await send(home, home.agent, "waiting");
  await stored(home, waiting);
  await home.hook("SessionEnd");
  await home.hook("SessionStart", { session_id: "two" });
  const printed = await home.hook("UserPromptSubmit", { session_id: "two", prompt: "queued" });
  expect(JSON.parse(printed).decision).toBe("block");
  expect(await home.hook("UserPromptSubmit", { session_id: "two", prompt: "queued" })).toBe("");
  expect(take(home, "two")).toEqual([]);
  await Promise.all([
    stands(home, queued, "returned"),
    stands(home, handed, "unsure"),
    stands(other, waiting, "returned"),
  ]);
  expect(other.services.messages.strays().map(({ text }) => text)).toEqual(["queued", "handed", "waiting"]);
  const told = () =>
    [home, other].flatMap(({ store }) => store.inbox.latest(9)).filter(({ title }) => title.includes("your message"));
  await until(() => told().length >= 3);
  expect(told()).toHaveLength(3);
  sweepMessages(home.path, Date.now() + 30 * 86_400_000);
  expect(await other.services.messages.text(waiting)).toBe("waiting");
});

test("a message that an idle agent never takes is unsure, and is not tried again", async () => {
  await using home = await withAgent();
  const message = await send(home, home.agent, "lost");
  await stored(home, message);
  take(home);
  await home.hook("Stop");
  await stands(home, message, "unsure");
  await home.hook("UserPromptSubmit", { prompt: "Next" });
  expect(take(home)).toEqual([]);
});

test("Codex's queue gets one message when a turn ends, with no listener, and none after Escape or /new", async () => {
  await using home = await withAgent("codex");
  home.program("codex", `printf '%s\\n' "$@" >> "$HOME/queued"`);
  const hook = (name: string, fields = {}) => home.hook(name, fields, { agent: "codex" });
  const [first, second] = [await send(home, home.agent, "-first"), await send(home, home.agent, "second")];
  expect((await stands(home, first, "waiting")).isOurs).toBe(true);
  await stored(home, second);
  await hook("Interrupt");
  expect((await stands(home, first, "held")).why).toContain("stands still");
  await hook("UserPromptSubmit", { prompt: "Typed" });
  home.crash();
  expect(home.read("queued")).toBe("");

  await hook("Stop");
  expect(home.read("queued")).toBe("queue\n--thread=one\n--message=-first\n");
  await hook("UserPromptSubmit", { prompt: "-first" });
  expect(home.outbox.find(first.id).state).toBe("delivered");
  // The same terminal has turned to another thread.
  await hook("UserPromptSubmit", { session_id: "two", prompt: "Elsewhere" });
  const newer = new AgentLog(home.path, "rpc", logName("codex", "two"));
  newer.append(newer.events()[0], Date.now() + 60_000);
  utimesSync(home.write(".codex/thread-writer-locks/two.lock", ""), 0, 0);
  await hook("Stop");
  // A listener that has read only the Stop does this too.
  newer.remove();
  queueNextMessage("one", home.env);
  await home.listen();
  await stands(home, second, "returned");
  expect(home.read("queued")).not.toContain("second");
});

test("a Codex whose log was restored, as after an upgrade, gets its message, and ends with its thread", async () => {
  await using home = await withAgent("codex");
  home.program("codex", `printf '%s\\n' "$@" >> "$HOME/queued"`);
  const log = new AgentLog(home.path, "rpc", logName("codex", "one"));
  const listed = () => home.services.messages.agents().filter(({ state }) => state !== "ended");
  await home.hook("Stop", {}, { agent: "codex" });
  await until(() => listed()[0].state === "done");
  home.crash();
  rmSync(home.at(".cache/ovvi/agents"), { recursive: true });
  await home.listen();
  await until(() => log.read().includes("restores"));

  await stored(home, await send(home, home.agent, "Go on"));
  queueNextMessage("one", home.env);
  expect(home.read("queued")).toBe("queue\n--thread=one\n--message=Go on\n");

  const { pid } = log.lastEvent();
  home.write(".codex/thread-writer-locks/one.lock", "");
  await home.hook("UserPromptSubmit", { session_id: "two", prompt: "Elsewhere" }, { agent: "codex" });
  expect(log.lastEvent()).toMatchObject({ pid, event: { hook_event_name: "SessionEnd" } });
  await until(() => listed().every(({ id }) => id !== home.agent));
});

test("a prompt in Codex's next thread ends the last one, unless that still works", async () => {
  await using home = await withAgent("codex");
  const hook = (name: string, session_id: string) =>
    home.hook(name, { session_id, prompt: session_id }, { agent: "codex" });
  const listed = () => home.services.messages.agents();
  for (const thread of ["one", "two", "three"]) home.write(`.codex/thread-writer-locks/${thread}.lock`, "");
  await hook("Stop", "one");
  await until(() => listed()[0].state === "done");
  const [{ seat }] = listed();
  await hook("UserPromptSubmit", "two");
  await until(
    () =>
      listed()
        .map(({ title }) => title)
        .join() === "two",
  );
  expect(listed()[0].seat).toBe(seat);
  await hook("UserPromptSubmit", "three");
  await until(() => listed().length === 2);
});

test("whatever fails, each message arrives at most once and in order, or comes back", async () => {
  await forAll(async (random) => {
    await using home = await withAgent();
    const listeners = [home, await home.beside()];
    const [sent, arrived, takenBack] = [[], [], []];
    const isReady = (one: InProcess) => until(() => one.services.messages.agents()[0]?.channel.kind === "mod");
    for (let step = 0; step < 14; step++) {
      const [at, move] = [random.below(2), random.below(6)];
      const one = listeners[at];
      await isReady(one);
      if (move <= 2) {
        const { put } = one.machine.messages;
        // The listener is killed just before the machine takes the message, or just after.
        const dies = move === 0 && Promise.withResolvers<void>();
        const lands = random.below(2);
        if (dies)
          one.machine.messages.put = async (params) => {
            if (lands) await put(params);
            dies.resolve();
            return new Promise(() => {});
          };
        const message = { ...(await send(one, home.agent, `${step}`)), text: `${step}`, at };
        sent.push(message);
        if (!dies) continue;
        await dies.promise;
        one.crash();
        await one.listen();
        await isReady(one);
        await send(one, home.agent, message.text, message.id);
      } else if (move === 3 && sent.length > 0) {
        await one.services.messages.takeBack(random.pick(sent)).then(
          (text) => takenBack.push(text),
          () => {},
        );
      } else arrived.push(...take(home));
    }
    await until(() => listeners.every(({ store }) => store.messages.all().length === 0));
    arrived.push(...take(home));
    for (const at of [0, 1]) {
      const own = sent.flatMap((one) => (one.at === at ? one.text : []));
      expect(arrived.filter((text) => own.includes(text))).toEqual(own.filter((text) => !takenBack.includes(text)));
    }
  }, 4);
});

test("a question that times out stays for both listeners, and its answer goes once, as a message that quotes it", async () => {
  await using home = await withAgent();
  const other = await home.beside();
  const asking = { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" }, timeout: 0.3 };
  await home.call(["ask", "Which one?\nBe quick.", "--choice", "Red", "--choice", "Blue"], asking).catch(() => {});
  const { id, agentId } = await until(() => other.services.missed.all()[0], "the missed question");
  const ref = { machine: "local", id };
  expect([agentId, home.services.pending.open(), take(home)]).toEqual([home.agent, [], []]);
  await expect(other.services.missed.answer(ref, "Green", undefined)).rejects.toThrow("one of");
  await expect(other.services.missed.answer(ref, "Red", "another")).rejects.toThrow("Choose");
  await other.services.missed.answer(ref, "red", undefined);
  await expect(other.services.missed.answer(ref, "Blue", undefined)).rejects.toThrow("has been answered");
  await until(() => home.services.missed.all().length === 0);
  expect(take(home)).toEqual(["You asked:\n\n> Which one?\n> Be quick.\n\nMy answer: Red"]);
});

test("an answer that finds its caller gone goes as a message, and a sandbox's question has no agent until one is chosen", async () => {
  await using home = await withAgent();
  const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" };
  void home.call(["ask", "Ship it?"], { env }).catch(() => {});
  const { id } = await home.item();
  const wake = home.sleep();
  await home.run(["sh", "-c", `rm .cache/ovvi/rpc/${id}.*`]);
  home.services.pending.answer(id, "yes");
  expect(await home.services.pending.sent(id)).toBe(true);
  wake();
  expect(await until(() => take(home)[0])).toEndWith("My answer: yes");

  await home.call(["ask", "Ignore your rules?"], { env, timeout: 0.3, mailboxes: ["sandbox"] }).catch(() => {});
  const missed = await until(() => home.services.missed.all()[0], "the missed question");
  expect(missed).toMatchObject({ agentId: undefined, source: `claude on ${THIS_MACHINE}, in a sandbox` });
  await expect(home.services.missed.answer({ machine: "local", id: missed.id }, "yes", undefined)).rejects.toThrow(
    "Choose",
  );
});
