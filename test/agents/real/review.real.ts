// What the real agents' models receive of a review.
import { expect, test } from "bun:test";
import { anchorAt, splitLines } from "../../../src/comments/anchor.ts";
import { PLAN, scopeOf } from "../../../src/comments/scope.ts";
import { Home, OVVI } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { outcomeOf, verdictOn } from "../../support/verdict.ts";
import { until } from "../../support/wait.ts";
import { START_MS, tappedModel } from "./chat.ts";
import { setUpAgent } from "./set-up.ts";

/** The person's side: comments on one line of `text`, and sends it. */
function reviewer(api) {
  return async (scope: string, path: string, text: string, line: number, words: string, verdict?: object) => {
    const anchor = anchorAt(splitLines(text), line, line);
    await api.review.put({ scope, comment: { id: words, path, side: "new", anchor, text: words } });
    const lastSent = (await outcomeOf(api, scope))?.time;
    return (await api.review.send({ scope, ...verdict, note: "", lastSent })).delivery;
  };
}

/** A step of Claude's model that keeps the result of the tool before it. */
const hearing = (heard: string[], reply: (said: string) => object[]) => (said: string) => {
  const { content } = JSON.parse(said)
    .flatMap(({ content }) => content)
    .findLast(({ type }) => type === "tool_result");
  heard.push(typeof content === "string" ? content : content.map(({ text }) => text).join(""));
  return reply(said);
};

test("claude's model gets the comments on a plan, in both rounds", async () => {
  await using home = new Home();
  const heard: string[] = [];
  const plans = ["# Paint it\n\nUse red.\n", "# Paint it\n\nUse blue.\n"];
  const write = (content: string) => (said: string) => [
    { tool: "Write", input: { file_path: /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(said)?.[0], content } },
  ];
  const exit = [{ tool: "ExitPlanMode", input: {} }];
  const { api, say, sees, comes, permissions } = await setUpAgent(home, "claude", {
    Plan: [
      [{ tool: "EnterPlanMode", input: {} }],
      write(plans[0]),
      exit,
      hearing(heard, write(plans[1])),
      exit,
      hearing(heard, () => [{ text: "Planned." }]),
    ],
  });
  await sees("Claude Code v");
  await say("Plan");
  for (const [round, [verdict, words]] of [
    ["changes", "Not red"],
    ["approved", "Two coats"],
  ].entries()) {
    const { id, payload } = await comes(() => permissions().find(({ payload }) => payload.plan === plans[round]));
    await reviewer(api)(scopeOf("local", PLAN, payload.agent), PLAN, plans[round], 3, words, {
      answers: { item: id, verdict },
    });
  }
  expect(await sees("Planned.")).not.toContain("plan mode on");
  expect(heard[0]).toMatch(/Changes requested, with 1 comment\.\n\n.*:3\n> Use red\.\nNot red/);
  expect(heard[1]).toMatch(/Approved, with 1 comment\.\n\n.*:3\n> Use blue\.\nTwo coats/);
});

test("claude's model gets a branch's review by shell and by MCP, and then comments that it did not wait for", async () => {
  await using home = new Home();
  const heard: string[] = [];
  const code = "const a = 1;\nconst b = 2;\n";
  const path = home.write("project/sum.js", code);
  const commit = "git -c user.name=Test -c user.email=test@example.invalid commit -q --allow-empty -m Work";
  await home.run(["sh", "-ec", `git init -qb main; ${commit}; git checkout -qb sum; git add .; ${commit}`], {
    cwd: home.at("project"),
  });
  const { api, world, say, sees, press, comes, row, prompts } = await setUpAgent(home, "claude", {
    Review: [
      [{ tool: "Bash", input: { command: `${OVVI} --pane desk review` } }],
      hearing(heard, () => [{ tool: "mcp__ovvi__review", input: { title: "Again" } }]),
      hearing(heard, () => [{ text: "Reviewed." }]),
    ],
  });
  const review = reviewer(api);
  const waiting = (but?: string) => comes(() => world.pending.find(({ kind, id }) => kind === "review" && id !== but));
  await sees("Claude Code v");
  await say("Review");
  const first = await waiting();
  const { id, payload } = first;
  await review(payload.scope, path, code, 2, "Name it", verdictOn(first, "changes"));
  await review(payload.scope, path, code, 1, "Fine", verdictOn(await waiting(id), "approved"));
  await row("done", "Reviewed.");
  const [{ name }] = (await home.ovvi(["device", "list", "--json"])).json;
  const giver = `This verdict was given in the window, on the device "${name}".`;
  expect(heard[0]).toBe(`Changes requested, with 1 comment.\n${giver}\n\nsum.js:2\n> const b = 2;\nName it`);
  expect(JSON.parse(heard[1])).toMatchObject({
    verdict: "approved",
    comments: [{ path: "sum.js", line: 1, text: "Fine" }],
  });

  await press("-l", "half typed");
  await sees("half typed");
  expect(await review(payload.scope, path, code, 1, "One more")).toMatchObject({ how: "message" });
  await comes(() => prompts.some((prompt) => prompt?.includes("sum.js:1\n> const a = 1;\nOne more")));
  expect(await sees("One more")).toContain("half typed");
});

test.each([[[]], [["--no-daemon"]]])("codex %p gets comments once, and keeps what is half typed", async (flags) => {
  await using home = new Home();
  const path = home.write("project/plan.md", "# Plan\n");
  const open = { call: "exec", input: 'await tools.mcp__ovvi__open({ what: ["plan.md"] })' };
  const { api, say, sees, press, row, prompts } = await setUpAgent(home, "codex", { Show: [[open]] }, undefined, flags);
  await sees("Trust all");
  await press("2");
  await sees("");
  await press("Enter");
  await sees("Sol default");
  await say("Show");
  await row("done");
  await press("-l", "half typed");
  const delivery = await reviewer(api)(scopeOf("local", "explorer", path), path, "# Plan\n", 1, "Longer");
  expect(delivery).toMatchObject({ how: "message" });
  await until(() => prompts.some((prompt) => prompt?.includes("plan.md:1\n> # Plan\nLonger")), "the comment", 30_000);
  expect(await sees("Longer")).toContain("half typed");
});

test.each(["claude", "pi", "opencode"])(
  "%s, started by hand in herdr with no hooks, has comments typed",
  async (name) => {
    await using home = new Home();
    const { prompts } = tappedModel(home, name);
    const path = home.write("project/plan.md", "# Plan\n");
    const [herdr] = await Promise.all([home.herdr(), home.serve()]);
    const pane_id = "w1:p1";
    await herdr.call("pane.send_text", { pane_id, text: `cd ~/project && ${name}\r` });
    await until(async () => (await herdr.call("pane.get", { pane_id })).pane.agent_status === "idle", name, START_MS);
    await home.ovvi(["open", path, "--tab"], herdr.inPane());
    const { api } = await PairedWindow.open(home);
    await reviewer(api)(scopeOf("local", "explorer", path), path, "# Plan\n", 1, "Longer");
    await until(
      () => prompts.some((prompt) => prompt?.includes("plan.md:1\n> # Plan\nLonger")),
      "the comment",
      START_MS,
    );
  },
);

const command = "sh work.sh";
const HEADLESS = {
  claude: { argv: ["-p", "Go", "--allowedTools", "Bash"], step: [{ tool: "Bash", input: { command } }] },
  codex: {
    argv: ["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", "Go"],
    step: [{ call: "exec", input: `await tools.exec_command({ cmd: "${command}" })` }],
  },
  pi: { argv: ["-p", "Go"], step: [{ tool: "bash", input: { command } }] },
  opencode: { argv: ["run", "Go"], step: { tool: { name: "bash", input: { command } } } },
};

test.each(Object.keys(HEADLESS))(
  "two of %s in no pane each replace only their own review, and cannot approve it",
  async (name) => {
    await using home = new Home();
    const { argv, step } = HEADLESS[name];
    tappedModel(home, name, { Go: [step] });
    await home.serve();
    const ask = `${OVVI} --detach review README.md`;
    home.write("project/work.sh", `${ask}; sleep 1; ${OVVI} answer "$(${ask})" approve 2>> ../refusals`);
    for (const _ of [1, 2]) await home.run([name, ...argv], { cwd: home.at("project"), stdin: "" });
    expect(home.read("refusals").match(/only the person may answer/g)).toHaveLength(2);
    const { pending } = (await home.ovvi(["inbox", "--json"])).json;
    expect(pending.map(({ agent }) => agent)).toEqual([name, name]);
    expect(pending[0].caller).not.toBe(pending[1].caller);
  },
);
