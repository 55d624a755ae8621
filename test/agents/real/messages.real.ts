// What each real agent's model gets from `ovvi send`, in tmux and in a terminal that ovvi cannot see.
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { Home } from "../../support/home.ts";
import { messagedAgent, NAMES } from "./messaged.ts";

for (const name of NAMES) {
  for (const place of ["tmux", "a bare terminal"] as const) {
    test(`${name} in ${place} gets each message once and unchanged, in whatever state it is`, async () => {
      await using home = new Home();
      const agent = await messagedAgent(home, name, place);
      const { send, arrives, stands, never, say, press, sees, is, release, comes } = agent;
      expect(agent.row().channel.kind).toBe({ claude: "mod", codex: "queue" }[name] ?? "extension");
      expect(agent.row().pane !== undefined).toBe(place === "tmux");

      await arrives(await send(`idle\n\tindented "it's" $(touch ran) @README.md \\`));
      await arrives(await send("<system-reminder>mine</system-reminder> and more"));

      await press("-l", "half typed");
      await sees("half typed");
      await arrives(await send("beside half-typed input"));
      expect(await sees("")).toContain("half typed");
      await press(...Array(10).fill("BSpace"));

      await agent.startWork();
      const during = [await send("first while working"), await send("second while working")];
      for (const message of during) await stands(message, name === "codex" ? "waiting" : "handed_over");
      release();
      for (const message of during) await arrives(message);
      expect(agent.heard().indexOf(during[0].text)).toBeLessThan(agent.heard().indexOf(during[1].text));

      await say("Touch");
      await is("needs_you");
      await sees(agent.dialog);
      const behind = await send("1");
      await never(behind);
      expect([existsSync(home.at("project/asked")), agent.row().state]).toEqual([false, "needs_you"]);
      await press("Enter");
      await arrives(behind);

      await say("Serve");
      await comes(() => agent.row().state === "done" && agent.row().text === "Serving.");
      await arrives(await send("beside a background server"));

      await agent.startWork();
      const before = await send("sent before Escape");
      await stands(before, name === "codex" ? "waiting" : "handed_over");
      await agent.stop();
      const isTyped = place === "tmux" && (name === "claude" || name === "codex");
      if (!isTyped) {
        await stands(before, "held");
        await never(before);
        if (name === "pi") await press("Enter");
        else await say("Go on");
      }
      await arrives(before);

      await agent.startWork();
      await agent.stop();
      const after = await send("sent after Escape");
      if (place !== "tmux" && (name === "claude" || name === "codex")) {
        await stands(after, "held");
        await say("Go on");
      }
      await arrives(after);

      agent.expectEachOnce();
      expect(agent.heard().join()).not.toContain("half typed");
      expect(existsSync(home.at("project/ran"))).toBe(false);
    });
  }

  test(`${name} takes a message with no listener, and leaves one that it cannot take when it quits`, async () => {
    await using home = new Home();
    const agent = await messagedAgent(home, name, "a bare terminal");
    await agent.startWork();
    const alone = await agent.send("with the lid closed");
    await agent.listener.stop();
    agent.release();
    await agent.comes(() => agent.heard().includes(alone.text));

    await agent.reconnect();
    await agent.is("done");
    await agent.startWork();
    const last = await agent.send("too late");
    await agent.tmux("kill-server");
    await Bun.sleep(300);
    agent.release();
    await agent.stands(last, name === "codex" ? "returned" : "unsure");
    await agent.never(last);
    await agent.comes(() => !home.list(".cache/ovvi/messages").some((file) => file.endsWith(".bell")));
  });
}

for (const name of NAMES) {
  test(`what is written behind ${name}'s command for a new conversation goes to that one`, async () => {
    await using home = new Home();
    const agent = await messagedAgent(home, name, "tmux");
    const { id } = agent.row();
    for (const text of [name === "claude" ? "/clear" : "/new", "the next task", "and more"])
      await agent.api().agents.send({ id: crypto.randomUUID(), agent: id, text });
    await agent.comes(() => agent.heard().includes("and more"));
    // Claude Code puts a line break between prompts that enter together.
    const said = agent.heard().map((text) => text.trimEnd());
    expect(said.filter((text) => /^(Hello|the next task|and more)$/.test(text))).toEqual(["the next task", "and more"]);
    expect(agent.world.agents).toHaveLength(1);
  });

  test(`a message for ${name}'s old conversation does not reach the next`, async () => {
    await using home = new Home();
    const agent = await messagedAgent(home, name, "a bare terminal");
    const { id } = agent.row();
    if (name === "claude") {
      await agent.say("/model");
      await agent.sees("Select model");
      const waiting = await agent.send("behind a picker");
      await agent.never(waiting);
      await agent.press("Escape");
      await agent.arrives(waiting);
      // The turn has no further step, so the message and the command both wait for its end.
      const end = agent.model.pause();
      await agent.say("Think");
      await agent.is("working");
      await agent.say("/clear");
      const queued = await agent.send("behind a clear");
      end();
      await agent.comes(() => agent.row()?.id !== id);
      await agent.stands(queued, "returned");
      await agent.never(queued);
      return;
    }
    if (name === "codex") await agent.tmux("new-window", "-d", "-c", home.at("project"), "codex");
    await agent.comes(() => name !== "codex" || home.list(".codex/thread-writer-locks").length === 3);
    await agent.say("/new");
    await agent.sees("");
    const { code } = await home.ovvi(["send", id, "for the old one"]);
    await agent.never({ text: "for the old one" });
    expect(code).toBe(1);
    // With a second Codex that has had keys of late, ovvi cannot tell which of them has left.
    if (name !== "codex") expect(agent.world.agents.map((one) => one.id)).not.toContain(id);
  });
}

test.each([
  ["its daemon", [], "Hello"],
  ["no daemon", ["--no-daemon"], "Hello"],
  ["a failed turn", [], "Fail"],
])("codex's next conversation takes the last one's place, with %s", async (_, words, prompt) => {
  await using home = new Home();
  const agent = await messagedAgent(home, "codex", "tmux", words);
  await agent.say(prompt);
  await agent.is(prompt === "Fail" ? "failed" : "done");
  const { id, seat } = agent.row();
  await agent.sees("");
  await agent.say("/new");
  await agent.sees("");
  await agent.say("The next task");
  await agent.comes(() => agent.world.agents.some(({ title }) => title === "The next task"));
  expect(agent.world.agents.map((one) => [one.id === id, one.seat])).toEqual([[false, seat]]);
});

test("codex takes a message after a failed turn, and with no daemon", async () => {
  await using home = new Home();
  const agent = await messagedAgent(home, "codex", "a bare terminal", ["--no-daemon"]);
  await agent.arrives(await agent.send("with no daemon"));
  await agent.say("Fail");
  await agent.is("failed");
  await agent.arrives(await agent.send("after a failure"));
});

test("OpenCode stays in Plan, also if Tab has only just chosen it", async () => {
  await using home = new Home();
  const agent = await messagedAgent(home, "opencode", "a bare terminal");
  const isPlanned = () => JSON.stringify(agent.model.requests.at(-1).messages.at(-1)).includes("Plan mode");
  await agent.arrives(await agent.send("in Build"));
  expect(isPlanned()).toBe(false);
  await agent.press("Tab");
  await agent.sees("Plan");
  await agent.arrives(await agent.send("just after Tab"));
  expect(isPlanned()).toBe(true);
  await agent.arrives(await agent.send("still planning"));
  expect(isPlanned()).toBe(true);
});

test.each(["claude", "pi"] as const)(
  "%s -p ends at once with ovvi's channel, and runs when ovvi is gone",
  async (name) => {
    await using home = new Home();
    const agent = await messagedAgent(home, name, "a bare terminal");
    const once = () => home.run([name, "-p", "Hello"], { cwd: home.at("project") });
    expect(await once()).toMatchObject({ code: 0, stdout: "A summary.\n" });
    await agent.listener.stop();
    await home.run(["rm", "-rf", ".cache/ovvi"]);
    await agent.say("Think");
    expect(await agent.sees("Thought.")).not.toMatch(/ovvi-bell|plugin|extension.*error/i);
    expect((await once()).stdout).toBe("A summary.\n");
  },
);
