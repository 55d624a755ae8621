// Records fixtures/opencode.sql from the real OpenCode, which must be on the PATH, as must sqlite3:
//   unshare -rn sh -c 'ip link set lo up && bun test/agents/record/opencode.ts'
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { Home } from "../../support/home.ts";
import { serveCompletions } from "../models/completions.ts";

if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("run this where there is only loopback");

await using home = new Home();
const filePath = home.write("project/greeting.txt", "hello\nworld\n");
await using model = serveCompletions({
  "Fix the greeting": [
    { reasoning: "I should look first.", tool: { name: "bash", input: { command: "cat greeting.txt" } } },
    { tool: { name: "bash", input: { command: "echo broken >&2; exit 3" } } },
    { tool: { name: "read", input: { filePath: home.at("project/missing.txt") } } },
    { tool: { name: "edit", input: { filePath, oldString: "world", newString: "there" } } },
    { tool: { name: "write", input: { filePath: home.at("project/new.txt"), content: "one\ntwo\n" } } },
    { text: "# Done\n\nIt says **there** now." },
  ],
  Thanks: [{ text: "You are welcome." }],
});
const options = { baseURL: `${model.url}v1`, apiKey: "none" };
home.write(
  ".config/opencode/opencode.json",
  JSON.stringify({
    model: "local/scripted",
    provider: { local: { npm: "@ai-sdk/openai-compatible", options, models: { scripted: {} } } },
  }),
);
for (const words of [
  ["Fix", "the", "greeting"],
  ["--continue", "Thanks"],
]) {
  const launch = { cwd: home.at("project"), env: { OPENCODE_DISABLE_MODELS_FETCH: "1" } };
  const { code, stderr } = await home.run([Bun.which("opencode"), "run", ...words], launch);
  if (code !== 0) throw new Error(stderr);
}
const database = home.at(".local/share/opencode/opencode.db");
const dump = await home.run([
  Bun.which("sqlite3"),
  database,
  ".schema session",
  ".schema message",
  ".schema part",
  ".dump --data-only session message part",
]);
await Bun.write(
  join(import.meta.dir, "../fixtures/opencode.sql"),
  dump.stdout.replaceAll(home.path.slice(1), "tmp/home"),
);
