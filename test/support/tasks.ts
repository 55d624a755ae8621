import { utimesSync } from "node:fs";
import { answerRecord, promptRecord } from "./agent.ts";
import type { Home } from "./home.ts";
import { Repository } from "./repository.ts";
import { PROGRAM } from "./tmux.ts";
import { until } from "./wait.ts";

/**
 * Keeps its folder, process id and arguments in `~/launched`, and then waits under the agent's name.
 * It waits as Bun, because tmux on macOS gives a program's file, and ovvi looks behind that only for an interpreter.
 */
const RECORDER = `mkdir -p ~/launched
printf '%s\\0' "$PWD" $$ "$@" > ~/launched/.$$ && mv ~/launched/.$$ ~/launched/$$
exec bash -c 'exec -a claude "$0" -e "await Bun.sleep(6e5)"' '${process.execPath}'`;

/** Gives a home a stand-in for Claude Code and the repository `shop`, and ends any tmux that ovvi starts there. */
export function prepareForTasks(home: Home) {
  home.program("claude", RECORDER);
  const tmux = async (...words: string[]) => (await home.run([PROGRAM as string, ...words])).stdout.trim();
  home.defer(() => tmux("kill-server"));
  const shop = new Repository(home, "shop");
  shop.commit({ "README.md": "# Shop\n", ".gitignore": "build/\n.env\n", "api/main.ts": "export {};\n" });
  const launches = () =>
    home
      .list("launched")
      .filter((name) => !name.startsWith("."))
      .map((name) => {
        const [folder, pid, ...args] = home.read(`launched/${name}`).split("\0").slice(0, -1);
        return { folder, pid: Number(pid), args };
      });
  return {
    shop,
    tmux,
    launches,
    launched: (count = 1) => until(() => launches().length >= count && launches(), `${count} to be launched`),
    /** The branches and the worktrees, which a refused task must leave as they were. */
    made: () => [
      shop.git("branch", "--format=%(refname:short)"),
      shop.git("worktree", "list").split("\n").length,
      home.list("worktrees"),
    ],
  };
}

/** Writes a conversation of Claude Code's, whose turns are prompts and answers by turns, and gives its id. */
export function pastConversation(
  home: Home,
  cwd: string,
  turns: (string | object)[],
  { age = 0, gitBranch = "main" } = {},
) {
  const id = crypto.randomUUID();
  const records = turns.map((turn, at) =>
    typeof turn === "string" ? { ...(at % 2 ? answerRecord : promptRecord)(turn), cwd, gitBranch } : turn,
  );
  const path = home.write(
    `.claude/projects/project/${id}.jsonl`,
    records.map((record) => `${JSON.stringify(record)}\n`).join(""),
  );
  utimesSync(path, new Date(), new Date(Date.now() - age * 1000));
  return id;
}
