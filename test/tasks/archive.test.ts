import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { AgentLog } from "../../src/client/agent-log.ts";
import { hostName } from "../../src/client/host.ts";
import { isAlive } from "../../src/client/processes.ts";
import { logName } from "../../src/protocol/agent-log.ts";
import { archiveAgent, closeLeftPane, previewRemoval, removeAsPreviewed } from "../../src/tasks/archive.ts";
import { readProject } from "../../src/tasks/project.ts";
import { makeWorktree } from "../../src/tasks/worktree.ts";
import { planWorktree } from "../../src/tasks/worktree-plan.ts";
import { pastConversation } from "../support/tasks.ts";
import { startTmux, tmuxTest } from "../support/tmux.ts";
import { until } from "../support/wait.ts";
import { listenerForTasks } from "./listener.ts";

async function worktreeIn(home, branch: string) {
  const project = await readProject(home.machine, "~/shop");
  const plan = await planWorktree(home.machine, project, { branch, nameFromPrompt: "" });
  const { folder, settle } = await makeWorktree(home.machine, project.folder, plan, crypto.randomUUID());
  await settle(true);
  const finishing = { machine: "local", folder };
  return {
    folder,
    git: (...words: string[]) => home.shop.git("-C", folder, ...words),
    write: (path: string, text = "text") => home.write(`worktrees/shop/${branch}/${path}`, text),
    preview: () => previewRemoval(home.services, finishing),
    remove: (digest: string) => removeAsPreviewed(home.services, finishing, digest),
  };
}

test("a worktree stays while anything in it would be lost", async () => {
  await using home = await listenerForTasks();
  home.shop.git("update-index", "--add", "--cacheinfo", `160000,${home.shop.git("rev-parse", "HEAD")},a lib`);
  home.shop.git("commit", "-qm", "Add a submodule");
  const { folder, git, write, preview, remove } = await worktreeIn(home, "task");
  const clean = await preview();
  async function stays(why: string, undo: () => unknown) {
    expect((await preview()).obstacle).toContain(why);
    await undo();
  }
  git("config", "status.showUntrackedFiles", "no");
  write("notes é.txt");
  expect(await remove(clean.digest).catch(String)).toContain("1 file with uncommitted work, such as notes é.txt");
  git("add", "-A");
  rmSync(`${folder}/notes é.txt`);
  await stays("uncommitted work", () => git("reset", "-q"));
  git("update-index", "--assume-unchanged", "README.md");
  write("README.md");
  await stays("not to look for changes to README.md", () => git("update-index", "--no-assume-unchanged", "README.md"));
  await stays("README.md", () => git("checkout", "README.md"));
  git("switch", "-q", "--detach");
  git("commit", "-q", "--allow-empty", "-m", "Only here");
  const left = git("rev-parse", "HEAD");
  await stays("on no branch", () => git("switch", "-q", "task"));
  await stays("on no branch", () => git("tag", "kept", left));
  write("a lib/new.py");
  await stays("a submodule's files", () => rmSync(`${folder}/a lib/new.py`));
  home.store.drafts.keep({ key: "edit", title: "", machine: "local", path: `${folder}/README.md` }, "Typed");
  await stays("unsaved edits to README.md", () => home.store.drafts.drop("edit"));
  git("bisect", "start");
  await stays("under way", () => git("bisect", "reset"));
  git("init", "-q", "build/other");
  await stays("another repository", () => rmSync(`${folder}/build`, { recursive: true }));
  git("worktree", "lock", folder);
  await stays("locked", () => git("worktree", "unlock", folder));
  await home.hook("UserPromptSubmit", { cwd: `${folder}/api`, prompt: "Busy here" });
  await home.shows(["working", "Busy here"]);
  await stays("another agent works in it: Busy here", () => home.hook("SessionEnd"));
  await home.shows();
  expect(await preview()).toEqual(clean);
});

test("removal names the ignored files, applies to what was shown, and keeps a branch that has commits of its own", async () => {
  await using home = await listenerForTasks();
  const [own, merged] = [await worktreeIn(home, "own"), await worktreeIn(home, "merged")];
  home.shop.git("config", "filter.spy.clean", `touch ${home.at("ran")}; cat`);
  for (const { git } of [own, merged]) git("commit", "-q", "--allow-empty", "-m", git("branch", "--show-current"));
  home.shop.git("merge", "-q", "merged");
  home.shop.git("update-ref", "refs/remotes/origin/own", "own");
  home.write("shop/.git/info/attributes", "* filter=spy\n");
  own.write("build/a/b.js");
  const before = await own.preview();
  own.write(".env");
  expect(await own.remove(before.digest).catch(String)).toContain("has changed since you looked");
  const [first, second] = [await own.preview(), await merged.preview()];
  expect(first).toMatchObject({
    obstacle: undefined,
    branch: "own",
    mergedInto: undefined,
    ignored: [".env", "build/"],
  });
  expect(second).toMatchObject({ obstacle: undefined, mergedInto: "main", ignored: [] });
  expect([await own.remove(first.digest), await merged.remove(second.digest)]).toEqual([false, true]);
  expect([home.made(), existsSync(home.at("ran"))]).toEqual([["main\nown", 1, []], false]);
  for (const folder of [home.shop.root, home.shop.worktree("by-hand"), home.path])
    expect(await previewRemoval(home.services, { machine: "local", folder })).toBeUndefined();
});

tmuxTest("Archive ends an agent with its cards and questions, and closes its pane only if ovvi made that", async () => {
  await using home = await listenerForTasks();
  const tmux = await startTmux(home, { command: "bash --norc" });
  const { pane } = await home.call(["agent", "claude", "--in", "shop"]);
  await tmux.run("send-keys", "-t", "%0", "claude", "Enter");
  const pids = (await home.launched(2)).map(({ pid }) => pid);
  const { agents, coverage, sessionIndex } = home.services;
  await until(async () => {
    await coverage.survey();
    return sessionIndex.panes().filter(({ pane }) => pane.agent).length === 2;
  });
  const env = { ...tmux.inPane(pane), CLAUDECODE: "1" };
  await home.call(["open", "shop/README.md"], { env });
  const asking = home.call(["ask", "Ship it?"], { env });
  await home.item();
  for (const { id } of agents.all()) expect(await archiveAgent(home.services, id, undefined)).toBe(0);
  expect(pids.map(isAlive)).toEqual([false, false]);
  expect((await asking).error.code).toBe("declined");
  expect(sessionIndex.panes().map(({ pane }) => pane.id)).toEqual(["%0"]);
});

test("a sandbox cannot have Archive end a process that it names", async () => {
  await using home = await listenerForTasks();
  const bystander = home.spawn(["sleep", "600"]);
  const event = { hook_event_name: "UserPromptSubmit", session_id: "one", cwd: home.path, prompt: "Hello" };
  const line = {
    id: crypto.randomUUID(),
    program: "claude",
    pid: bystander.child.pid,
    ring: { pane: "desk", host: hostName() },
    event,
  };

  new AgentLog(home.path, "sandbox", logName("claude", "one")).append(line);
  await home.shows(["working", "Hello"]);
  expect(await archiveAgent(home.services, home.services.agents.all()[0].id, undefined).catch(String)).toContain(
    "sandbox",
  );
  expect(isAlive(bystander.child.pid)).toBe(true);
});

tmuxTest("a program in a shell of the worktree keeps it, and the pane of an agent that has quit closes", async () => {
  await using home = await listenerForTasks();
  const { folder, pane } = await home.call(["agent", "claude", "--in", "shop", "--worktree", "x"]);
  const [{ pid }] = await home.launched();
  const { agents, tasks, coverage } = home.services;
  await coverage.survey();
  const [agent] = agents.all();
  const shell = (await tasks.openShell(agent.id)).pane;
  await home.tmux("send-keys", "-t", shell.id, "sleep 600", "Enter");
  const preview = () => previewRemoval(home.services, { machine: "local", folder, agent: agent.id });
  expect(await until(async () => (await preview()).obstacle)).toBe(`sleep runs in it, in the terminal ${shell.id}`);
  await closeLeftPane(home.services, agent.pane);
  expect(await home.tmux("list-panes", "-a", "-F", "#{pane_id}")).toContain(pane);
  process.kill(pid);
  await until(async () => {
    await closeLeftPane(home.services, agent.pane);
    return (await home.tmux("list-panes", "-a", "-F", "#{pane_id}")) === shell.id;
  });
});

tmuxTest("a removed worktree's conversation knows its last branch, and no new task gets its folder", async () => {
  await using home = await listenerForTasks();
  const { folder, git, preview, remove } = await worktreeIn(home, "tidy");
  const id = pastConversation(home, folder, ["Tidy"], { gitBranch: "tidy" });
  git("switch", "-qc", "feat/real");
  git("branch", "-D", "tidy");
  await remove((await preview()).digest);
  const found = await home.services.ended.find(home.machine, "claude", id);
  expect(found).toMatchObject({ folderGone: true, branch: "feat/real", project: home.at("shop") });
  const start = (...words: string[]) => home.call(["agent", "claude", "--in", "shop", ...words]);
  expect((await start("--prompt", "Tidy", "--worktree")).folder).toBe(`${folder}-2`);
  expect((await start("--resume", id, "--worktree", "feat/real")).folder).toBe(folder);
});
