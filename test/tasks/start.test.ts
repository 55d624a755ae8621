import { expect, test } from "bun:test";
import { existsSync, mkdirSync, rmSync, utimesSync } from "node:fs";
import { loadAgent } from "../../src/agents/table.ts";
import { commandLineOf, isAlive } from "../../src/client/processes.ts";
import { codeOf } from "../../src/protocol/errors.ts";
import { branchFromPrompt } from "../../src/text/branch-name.ts";
import { testWith } from "../support/needs.ts";
import { Repository } from "../support/repository.ts";
import { THIS_MACHINE } from "../support/system.ts";
import { pastConversation } from "../support/tasks.ts";
import { startTmux, tmuxTest } from "../support/tmux.ts";
import { until } from "../support/wait.ts";
import { listenerForTasks } from "./listener.ts";

const UNTOUCHED = ["main", 1, []];
const HOSTILE = `-n 'a' "b" $(touch ran) \`touch ran\`; !! \\ %s #{pid} ~ *\n\ttouch ran\r\n😀 ${"long words ".repeat(9500)}\n`;

testWith(
  "tmux",
  "bash",
  "zsh",
  "fish",
)("a prompt arrives as written under bash, zsh and fish, and runs nothing", async () => {
  await using home = await listenerForTasks();
  home.write(".zshrc", "");
  // With these, fish does not index the machine's manuals at its first start.
  for (const folder of [".cache", ".local/share"])
    mkdirSync(home.at(`${folder}/fish/generated_completions`), { recursive: true });
  const tmux = await startTmux(home);
  const folder = home.at("it's $a #(b) ;");
  mkdirSync(folder);
  for (const [at, shell] of ["bash", "zsh", "fish"].entries()) {
    await tmux.run("set", "-g", "default-command", Bun.which(shell));
    expect(await home.call(["agent", "claude", "--in", folder, "--prompt", HOSTILE])).toMatchObject({
      code: 0,
      folder,
    });
    await home.launched(at + 1);
  }
  expect(home.launches().map(({ folder, args }) => [folder, ...args.slice(2)])).toEqual(
    Array(3).fill([folder, "--", HOSTILE]),
  );
  expect([existsSync(`${folder}/ran`), existsSync(home.at("ran"))]).toEqual([false, false]);
  expect(home.list(".cache/ovvi/launches").filter((name) => !name.endsWith(".started"))).toEqual([]);
});

test("no agent takes a prompt for a subcommand, a shell command or a file", async () => {
  await using home = await listenerForTasks();
  const last = async (name: string, prompt: string) =>
    (await (await loadAgent(name)).launch(home.machine, { cwd: home.path, prompt })).args.at(-1);
  expect(await last("claude", "update")).toBe("update ");
  expect(await last("codex", "!rm -rf x")).toBe(" !rm -rf x");
  expect(await last("pi", "@ada says")).toBe(" @ada says");
  expect(await last("copilot", "!rm -rf x")).toBe("--interactive= !rm -rf x");
  expect(await last("claude", "/healthz fails")).toBe(" /healthz fails");
  for (const text of ["/tmp is full", "/* a */ fails", "/healthz: 500", "/healthz has\ta tab"])
    expect(await last("copilot", text)).toBe(`--interactive= ${text}`);
  expect(await last("copilot", "/plan it")).toBe("--interactive=/plan it");
  expect(await last("opencode", "--help")).toBe("--prompt=--help");
});

test("a branch is named from the prompt's first words", () => {
  const names = {
    "Please fix the login redirect on Safari, and add a test": "fix-login-redirect-safari-add",
    "'/home/ada/shot.png' Don't crash at https://example.org/x in Café": "dont-crash-at-cafe",
    "修复登录 页面": "修复登录-页面",
    "$(…) !! ../": "task",
    "Document the pager. Ask me for a review": "document-pager",
    "Hi! Bump click to v8. then test": "hi-bump-click-v8-then",
    Master: "task-master",
    [`${"x".repeat(90)} y`]: "x".repeat(40),
    "internationalisation accessibility documentation now": "internationalisation-accessibility",
  };
  expect(Object.keys(names).map(branchFromPrompt)).toEqual(Object.values(names));
});

tmuxTest(
  "three like tasks at once each get a worktree from the default branch, in a tmux that ovvi starts",
  async () => {
    await using home = await listenerForTasks();
    const { shop } = home;
    const main = shop.git("rev-parse", "HEAD");
    shop.git("switch", "-qc", "other");
    const other = shop.commit();
    home.write("shop/.git/hooks/post-checkout", `#!/bin/sh\ntouch ${home.at("ran")}\n`, 0o755);
    const start = (...more: string[]) =>
      home.call(["agent", "claude", "--prompt", "Fix the login", "--worktree", ...more], { cwd: `${shop.root}api` });
    const started = await Promise.all([start(), start(), start()]);
    const names = ["fix-login", "fix-login-2", "fix-login-3"];
    const folders = names.map((name) => home.at(`worktrees/shop/${name}/api`));
    expect(started.map(({ folder }) => folder).sort()).toEqual(folders.toSorted());
    expect((await home.launched(3)).map(({ folder }) => folder).sort()).toEqual(folders.toSorted());
    expect(shop.git("rev-parse", ...names).split("\n")).toEqual([main, main, main]);
    expect(await home.tmux("list-sessions", "-F", "#{session_name} #{session_windows}")).toBe("ovvi 3");
    expect(existsSync(home.at("ran"))).toBe(false);

    expect((await start("feat/x", "--from", "other")).folder).toBe(home.at("worktrees/shop/feat-x/api"));
    expect(shop.git("rev-parse", "feat/x")).toBe(other);
    // The last fetch has brought more of the default branch, which the new branch must not push to.
    shop.git("remote", "add", "origin", "/nowhere");
    shop.git("update-ref", "refs/remotes/origin/main", other);
    await start("later");
    expect(shop.git("for-each-ref", "--format=%(objectname)%(upstream)", "refs/heads/later")).toBe(other);
  },
);

tmuxTest("a task that cannot start says why, and leaves no branch, worktree or pane", async () => {
  await using home = await listenerForTasks();
  const { shop } = home;
  const refusal = async (...words: string[]) =>
    (await home.call(["agent", ...words], { cwd: shop.root })).error?.message;
  for (const name of ["../x", "a b", "HEAD", "@{-1}", "x.lock"])
    expect(await refusal("claude", "--worktree", name)).toContain("cannot be a branch's name");
  expect(await refusal("claude", "--worktree=-D")).toContain("cannot be a branch's name");
  expect(await refusal("claude", "--worktree", "main")).toContain(`is checked out in ${home.at("shop")}`);
  expect(await refusal("claude", "--worktree", "main/x")).toContain("'refs/heads/main' exists");
  expect(await refusal("claude", "--worktree", "--from", "gone")).toContain('no branch or commit "gone"');
  expect(await refusal("claude", "--worktree", "--in", "~")).toContain("is not in a git repository");
  expect(await refusal("claude", "--worktree", "--in", new Repository(home, "new").root)).toContain("has no commits");
  expect(await refusal("claude", "--in", "nowhere")).toContain("does not exist");
  expect(await refusal("claude", "--worktree", "--prompt", "é".repeat(65_000))).toContain("at most 125 KiB");
  expect(await refusal("claude", "--prompt", "See /home/ada/.cache/ovvi/uploads/0a1b2c3d/a.png")).toContain(
    "attach it again",
  );
  expect(await refusal("pi", "--worktree")).toBe(`pi is not installed on ${THIS_MACHINE}`);
  shop.git("branch", "old");
  expect(await refusal("claude", "--worktree", "old")).toContain("exists already");
  shop.git("branch", "-d", "old");

  // A filter stands in for a disk that fills during the checkout.
  home.write("shop/.git/info/attributes", "*.md filter=full\n");
  shop.git("config", "filter.full.smudge", "echo unable to write file >&2; false");
  shop.git("config", "filter.full.required", "true");
  expect(await refusal("claude", "--worktree")).toContain("its disk is full");
  rmSync(home.at("shop/.git/info/attributes"));
  home.config("tmux = false");
  expect(await refusal("claude", "--worktree")).toContain("has no tmux or herdr");
  expect([home.made(), await home.tmux("list-panes", "-a"), home.list(".cache/ovvi/launches")]).toEqual([
    UNTOUCHED,
    "",
    [],
  ]);
});

tmuxTest("one id starts one task, also across a restart of the listener", async () => {
  await using home = await listenerForTasks();
  const [id, task] = [crypto.randomUUID(), { program: "claude", folder: "~/shop", prompt: "Once", worktree: {} }];
  const start = () => home.services.tasks.start("local", task, { id });
  const [first, second] = await Promise.all([start(), start()]);
  expect(second).toBe(first);
  await home.launched();
  home.crash();
  await home.listen();
  expect(await start()).toBeUndefined();
  expect([home.launches().length, home.made()[0]]).toEqual([1, "main\nonce"]);
});

tmuxTest("the config's setup command runs first in the terminal, and its failure waits for the person", async () => {
  await using home = await listenerForTasks();
  const setup = "echo from $OVVI_PROJECT; until [ -e ~/go ]; do sleep 0.05; done; touch installed; false";
  home.config(
    `[[project]]\npath = "~/shop/"\nsetup = '${setup}'\n[[project]]\npath = "~/shop"\nmachine = "other"\nsetup = "false"`,
  );
  const { folder, pane } = await home.call(["agent", "claude", "--in", "shop", "--worktree", "x"]);
  const { agents, sessionIndex } = home.services;
  const comes = (state: string, text: string) =>
    until(async () => {
      await agents.look(sessionIndex.panes().find((target) => target.pane.id === pane));
      return agents.all()[0]?.state === state && agents.all()[0].text.includes(text);
    }, text);
  await comes("starting", "setup command runs");
  home.write("go", "");
  await comes("needs_you", "setup command has failed");
  expect(await home.tmux("capture-pane", "-p", "-t", pane)).toContain(`from ${home.at("shop")}\n`);
  expect([existsSync(`${folder}/installed`), home.launches()]).toEqual([true, []]);
  await home.tmux("send-keys", "-t", pane, "Enter");
  expect(await home.launched()).toMatchObject([{ folder }]);
});

tmuxTest("a sandbox's task makes nothing before the click, which shows the prompt and the setup command", async () => {
  await using home = await listenerForTasks();
  home.config('[[project]]\npath = "~/shop"\nsetup = "make"');
  home.window();
  const call = home.call(["agent", "claude", "--in", "shop", "--worktree", "--prompt", "Send the keys"], {
    mailboxes: ["sandbox"],
  });
  const { id, payload } = await home.item();
  expect(payload.detail).toEndWith("on the branch send-keys.\nFirst run: make\nIts prompt:\nSend the keys");
  home.services.pending.answer(id, null);
  expect([(await call).error.code, home.made(), home.launches()]).toEqual(["declined", UNTOUCHED, []]);
});

tmuxTest("a conversation is resumed once, in its folder, or on its branch if that folder is gone", async () => {
  await using home = await listenerForTasks();
  const [kept, gone] = [home.at("shop/api"), home.at("worktrees/shop/dark")];
  const [first, second] = [
    pastConversation(home, kept, ["One"]),
    pastConversation(home, gone, ["Two"], { gitBranch: "dark" }),
  ];
  const resume = (...words: string[]) => home.call(["agent", "claude", "--resume", ...words]);
  const both = await Promise.all([resume(first.slice(0, 8)), resume(first)]);
  expect(both.map(({ error }) => error?.code).sort()).toEqual(["busy", undefined]);
  expect(await home.launched()).toMatchObject([{ folder: kept, args: ["--resume", first] }]);
  expect((await resume("nothing")).error.message).toContain("has no conversation");
  expect((await resume(second)).error.message).toContain(`${gone}, is gone`);
  home.shop.git("branch", "dark");
  expect(await resume(second, "--in", "shop", "--worktree", "dark")).toMatchObject({ code: 0, folder: gone });
});

tmuxTest("a pi with no hooks holds back Resume in its own folder alone, and one that ovvi knows does not", async () => {
  await using home = await listenerForTasks();
  home.program("pi", "exec bash -c 'exec -a pi sleep 600'");
  for (const [id, cwd] of [
    ["one", home.at("shop")],
    ["two", home.path],
    ["three", home.path],
  ]) {
    const said = { type: "message", id: "a", parentId: null, message: { role: "user", content: "Hello" } };
    home.write(
      `.pi/agent/sessions/any/1_${id}.jsonl`,
      `${JSON.stringify({ type: "session", cwd })}\n${JSON.stringify(said)}\n`,
    );
  }
  const { pid } = home.spawn(["pi"], { cwd: home.at("shop") });
  await until(() => commandLineOf(pid).startsWith("pi "));
  const resume = (id: string) => home.call(["agent", "pi", "--resume", id]);
  expect((await resume("one")).error).toMatchObject({ code: "busy", message: expect.stringContaining(`${pid}`) });
  expect((await resume("two")).code).toBe(0);
  await until(async () => (await home.tmux("list-panes", "-aF", "#{pane_current_command}")).includes("pi"));
  expect((await resume("three")).code).toBe(0);
});

test("a Gemini with no hooks holds back only the conversations that it may have opened", async () => {
  await using home = await listenerForTasks();
  const longAgo = new Date(2020, 0);
  home.write(".gemini/tmp/shop/.project_root", home.at("shop"));
  async function start(...words: string[]) {
    const script = home.write("bin/gemini", "read -r _");
    const { pid } = home.spawn(["bash", "-c", 'exec -a node sh "$@" <> "$HOME/fifo"', "", script, ...words], {
      cwd: home.at("shop"),
    });
    await until(() => commandLineOf(pid).startsWith("node "));
  }
  function write(id: string, ...last: object[]) {
    const said = { id: "a", type: "user", content: [{ text: "Hello" }] };
    const records = [{ sessionId: id }, said, ...[{ lastUpdated: longAgo }, ...last].map(($set) => ({ $set }))];
    const text = records.map((record) => `${JSON.stringify(record)}\n`).join("");
    return home.write(`.gemini/tmp/shop/chats/session-1-${id}.jsonl`, text);
  }
  const outcome = (id: string) => home.services.ended.toResume(home.machine, "gemini", id).then(() => "free", codeOf);
  await home.run(["mkfifo", home.at("fifo")]);
  await start();
  utimesSync(write("untouched"), longAgo, longAgo);
  write("summarised", { summary: "A greeting" });
  write("reopened", { sessionId: "reopened" }, { summary: "A greeting" });
  expect(await Promise.all(["untouched", "summarised", "reopened"].map(outcome))).toEqual(["free", "free", "busy"]);
  await start("--resume", "latest");
  expect(await outcome("untouched")).toBe("busy");
});

test("from a plain shell, a task gets a tab in the herdr that runs, and takes no focus", async () => {
  await using home = await listenerForTasks();
  const herdr = await home.herdr();
  const panes = [];
  for (const name of ["a", "b"])
    panes.push((await home.call(["agent", "claude", "--in", "shop", "--worktree", name])).pane);
  await home.launched(2);
  const { workspaces } = await herdr.call("workspace.list");
  expect([panes, workspaces.map(({ focused }) => focused), workspaces[1].label]).toEqual([
    ["w2:p1", "w2:p2"],
    [true, false],
    "ovvi",
  ]);
});

tmuxTest("a branch that only origin has, or whose worktree was deleted by hand, keeps its work", async () => {
  await using home = await listenerForTasks();
  const { shop } = home;
  shop.git("remote", "add", "origin", "/nowhere");
  const work = shop.git("commit-tree", "-p", "HEAD", "-m", "Work", "HEAD^{tree}");
  shop.git("update-ref", "refs/remotes/origin/pushed", work);
  const start = (...words: string[]) => home.call(["agent", "claude", "--in", "shop", "--worktree", ...words]);
  expect((await start("pushed")).error.message).toContain("exists already on origin");
  expect((await start("origin/main")).error.message).toContain("cannot be a branch's name");
  await start("mine", "--from", "pushed");
  const [pushed, deleted] = ["pushed", "deleted"].map((name) => home.at(`worktrees/shop/${name}`));
  await start("pushed", "--resume", pastConversation(home, pushed, ["One"]));
  shop.git("worktree", "add", "-qb", "deleted", deleted, work);
  rmSync(deleted, { recursive: true });
  expect((await start("deleted", "--resume", pastConversation(home, deleted, ["Two"]))).folder).toBe(deleted);
  expect(shop.git("rev-parse", "mine", "pushed", "deleted").split("\n")).toEqual([work, work, work]);
});

tmuxTest(
  "a task that its shell has swallowed, or whose agent quit before its prompt, waits to be started again",
  async () => {
    await using home = await listenerForTasks();
    const tmux = await startTmux(home);
    await tmux.run("set", "-g", "default-command", "read -r passphrase; touch ~/asked; exec sh");
    await home.call(["agent", "claude", "--in", "shop", "--prompt", "Keep me"]);
    const { agents, coverage, sessionIndex, unstarted } = home.services;
    const target = () => sessionIndex.panes().find(({ pane }) => pane.id === "%1");
    async function startAgain(count: number) {
      const { id } = await until(async () => {
        await coverage.survey();
        await agents.look(target());
        return agents.all().find(({ unstarted, state }) => unstarted && state === "needs_you");
      }, "the task to need the person");
      const tries = await Promise.allSettled([unstarted.startAgain(id), unstarted.startAgain(id)]);
      expect(tries.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
      await home.launched(count);
      await until(() => coverage.survey().then(() => target().pane.agent), "its agent");
      return home.launches().find(({ pid }) => isAlive(pid));
    }
    await until(() => existsSync(home.at("asked")));
    // This stands for the seconds that a slow shell is given.
    agents.chats.of(target()).since = 0;
    process.kill((await startAgain(1)).pid);
    const { pid, folder, args } = await startAgain(2);
    expect(args.at(-1)).toBe("Keep me");
    pastConversation(home, folder, ["Keep me"]);
    process.kill(pid);
    await until(() => coverage.survey().then(() => agents.all().length === 0), "its row to go");
    expect(await unstarted.startAgain("any").catch(String)).toContain("has been started");
  },
);
