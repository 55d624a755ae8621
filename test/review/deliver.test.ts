import { expect } from "bun:test";
import { symlinkSync } from "node:fs";
import { COURIER_TIMES } from "../../src/agents/messages/courier.ts";
import { scopeOf } from "../../src/comments/scope.ts";
import { InProcess } from "../support/in-process.ts";
import { startTmux, tmuxTest } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

/** Draws Claude Code's input box, and keeps what is typed. */
const AGENT = `process.stdin.setRawMode(true);
process.stdout.write("\\x1b[2J\\x1b[H────────────────────\\r\\n❯ \\r\\n────────────────────\\r\\n" + process.argv[2]);
process.stdin.on("data", (keys) =>
  keys.includes(4) ? process.exit() : require("node:fs").appendFileSync(process.env.HOME + "/typed", keys));`;

tmuxTest("comments are typed to the agent that opened the card, and never to the next one in its pane", async () => {
  await using home = await InProcess.start();
  home.write(".local/bin/claude", `#!${home.at("node")}\n${AGENT}`, 0o755);
  symlinkSync(process.execPath, home.at("node"));
  const tmux = await startTmux(home);
  async function start(name: string) {
    await tmux.run("send-keys", `claude ${name}`, "Enter");
    await tmux.shows(`─\n${name}`);
  }
  await start("first");
  const scope = scopeOf("local", "explorer", home.write("plan.md", "# Plan\n"));
  await home.call(["open", "plan.md"], { env: tmux.inPane() });
  await until(() => home.store.reviews.opener(scope).recipient, "the opener");
  const { reviews } = home.services;
  const [outcome, unsent] = [() => reviews.deliveries.outcome(scope), () => reviews.deliveries.unsent(scope)];
  function send(text: string) {
    reviews.put(scope, { id: "1", path: home.at("plan.md"), side: "new", text });
    return reviews.send({ scope, note: "", lastSent: outcome()?.time });
  }
  expect((await send("Shorter")).state).toBe("sending");
  await until(() => outcome().state === "sent");
  expect(home.store.reviews.comments(scope)).toEqual([]);

  const { controls } = home.services.sessionIndex.panes().find(({ pane }) => pane.id === "%0").session;
  controls.paste = () => Promise.reject(new Error("The link is cut."));
  await send("Cut");
  const { taking } = COURIER_TIMES;
  COURIER_TIMES.taking = 400;
  await until(() => outcome().state === "failed").finally(() => {
    COURIER_TIMES.taking = taking;
  });

  expect([outcome().why, unsent()]).toMatchObject([expect.stringContaining("may have arrived"), [{ text: "Cut" }]]);
  await until(async () => (await (await reviews.histories.of(scope)).read()).rounds.length === 1, "the round to go");

  await tmux.run("send-keys", "C-d");
  await until(async () => /first\S*[#$]/.test(await tmux.screen()), "the shell");
  await start("second");
  await home.services.coverage.survey();
  expect(await send("Longer")).toMatchObject({ state: "failed", why: "The agent that opened this card has quit." });
  expect(home.read("typed").match(/Shorter|Cut|Longer/g)).toEqual(["Shorter"]);
});

tmuxTest("comments go by default to no agent that is not known to have opened the card", async () => {
  await using home = await InProcess.start();
  home.write(".local/bin/claude", `#!${home.at("node")}\n${AGENT}`, 0o755);
  symlinkSync(process.execPath, home.at("node"));
  const tmux = await startTmux(home);
  await tmux.run("send-keys", "claude first", "Enter");
  await tmux.shows("─\nfirst");
  const { reviews, agents } = home.services;
  async function open(name: string, options: object) {
    const scope = scopeOf("local", "explorer", home.write(name, "# Plan\n"));
    await home.call(["open", name], options);
    await until(() => home.store.reviews.opener(scope), "the opener");
    return scope;
  }
  const own = await open("own.md", { env: tmux.inPane() });
  const claimed = await open("claimed.md", { env: tmux.inPane(), mailboxes: ["sandbox"] });
  for (const scope of [own, claimed]) await until(() => home.store.reviews.opener(scope).recipient, "the recipient");
  const others = [
    await open("boxed.md", { mailboxes: ["sandbox"] }),
    await open("unknown.md", { env: { CLAUDECODE: "1" } }),
  ];
  const [{ id }] = agents.all();
  for (const scope of [own, await open("by hand.md", {})]) expect(reviews.recipients(scope).usual).toBe(id);
  for (const scope of [claimed, ...others]) {
    expect(reviews.recipients(scope)).toMatchObject({ choices: [{ id }], usual: undefined });
    await expect(reviews.send({ scope, note: "Private" })).rejects.toThrow("Choose the agent");
  }
});
