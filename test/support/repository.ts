import { mkdirSync } from "node:fs";
import type { Home } from "./home.ts";

const AUTHOR = { GIT_AUTHOR_NAME: "Ada", GIT_AUTHOR_EMAIL: "ada@example.org" };
const COMMITTER = { GIT_COMMITTER_NAME: "Ada", GIT_COMMITTER_EMAIL: "ada@example.org" };

/** A real git repository in a home. */
export class Repository {
  readonly root: string;

  constructor(
    private readonly home: Home,
    private readonly name = "repo",
    ...options: string[]
  ) {
    this.root = `${home.at(name)}/`;
    mkdirSync(this.root, { recursive: true });
    this.git("init", "-q", "-b", "main", ...options);
  }

  git(...args: string[]) {
    const env = { ...this.home.env, ...AUTHOR, ...COMMITTER };
    const { exitCode, stdout, stderr } = Bun.spawnSync(["git", ...args], { cwd: this.root, env });
    if (exitCode !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}${stdout}`);
    return stdout.toString().trim();
  }

  write(files: Record<string, string | Uint8Array>) {
    for (const [path, contents] of Object.entries(files)) this.home.write(`${this.name}/${path}`, contents);
  }

  /** Adds a worktree on a new branch, and gives its folder. */
  worktree(branch: string) {
    const folder = this.home.at(`wt/${this.name}-${branch.replaceAll("/", "-")}`);
    this.git("worktree", "add", "-q", "-b", branch, folder);
    return folder;
  }

  /** Commits everything, and gives the hash. */
  commit(files: Record<string, string | Uint8Array> = {}, message = "Change") {
    this.write(files);
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }
}

/** Lines of TypeScript that all differ. */
export function code(count: number, word = "value") {
  return Array.from({ length: count }, (_, n) => `export const item${n} = compute("${word}", ${n});\n`).join("");
}
