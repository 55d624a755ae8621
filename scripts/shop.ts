import { mkdirSync, writeFileSync } from "node:fs";

export const RETRY = `export interface Policy {
  attempts: number;
  firstDelay: number;
}

export async function retry<T>(job: () => Promise<T>, policy: Policy) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await job();
    } catch (error) {
      if (attempt >= policy.attempts) throw error;
      const delay = policy.firstDelay * 2 ** (attempt - 1);
      await sleep(delay * Math.random());
    }
  }
}
`;
const BEFORE = RETRY.replace(/.*(firstDelay:|const delay).*\n/g, "").replace("delay * Math.random()", "1000");

export const PLAN = `# Back off between retries

Payments retry **every second**, so an outage brings all clients back at once.

- [x] Double the delay at each attempt
- [x] Add jitter
- [ ] Cap the delay with \`maxDelay\`

| Attempt | Longest wait |
|---|---|
| 1 | 200 ms |
| 2 | 400 ms |
`;

export const TASK = "Back off between retries";
export const REPORT = "The delay now **doubles** at each attempt, with jitter. [The plan](plan.md) lists what is left.";

/** Returns a made-up conversation about the shop's branch, as Claude Code would store it. */
export function shopTranscript(): string {
  const write = { type: "tool_use", id: "write", name: "Write", input: { file_path: "src/retry.ts", content: RETRY } };
  const turns = [
    ["user", TASK],
    ["assistant", [write]],
    ["user", [{ type: "tool_result", tool_use_id: "write", content: "Written." }]],
    ["assistant", [{ type: "text", text: REPORT }]],
  ];
  const records = turns.map(([role, content]) => ({
    type: role,
    uuid: crypto.randomUUID(),
    message: { role, content },
  }));
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** Claude Code gives its hook this event when it wants to run a command. */
export const MIGRATION_REQUEST = {
  hook_event_name: "PermissionRequest",
  tool_name: "Bash",
  tool_input: { command: "npm run migrate", description: "Apply the new migration" },
};

/** Makes a small repository, whose branch has a commit to review. */
export function makeShop(folder: string): void {
  // The person's own settings could sign a commit, or run a hook.
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  function git(...args: string[]): void {
    const argv = ["git", "-c", "user.name=ovvi", "-c", "user.email=ovvi@example.invalid", ...args];
    const { success, stderr } = Bun.spawnSync(argv, { cwd: folder, env });
    if (!success) throw new Error(`git ${args[0]}: ${stderr}`);
  }
  mkdirSync(`${folder}/src`, { recursive: true });
  writeFileSync(`${folder}/plan.md`, PLAN);
  writeFileSync(`${folder}/src/retry.ts`, BEFORE);
  git("init", "-b", "main");
  git("add", ".");
  git("commit", "-m", "Retry payments");
  git("checkout", "-b", "retries");
  writeFileSync(`${folder}/src/retry.ts`, RETRY);
  git("commit", "-am", "Back off between retries");
}
