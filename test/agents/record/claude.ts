// Records the fixtures of Claude Code, from the `claude` on the PATH.
import { Home } from "../../support/home.ts";
import { anthropicModel } from "../models/anthropic.ts";
import { keepFixture, keepScreens, stage } from "./stage.ts";

await using home = new Home();
const file_path = home.write("project/greeting.txt", "one\nhello\nthree\n");
using model = anthropicModel({
  "Change the greeting": [
    [{ thinking: "I should look first." }, { tool: "Bash", input: { command: "cat greeting.txt" } }],
    [
      { tool: "Bash", input: { command: "ls missing" } },
      { tool: "Read", input: { file_path } },
    ],
    [{ tool: "Edit", input: { file_path, old_string: "hello", new_string: "goodbye" } }],
    [{ text: "It now says **goodbye**." }],
  ],
  "<b>Add</b> a file": [
    [{ tool: "Write", input: { file_path: home.at("project/new.txt"), content: "fresh\n" } }],
    [{ text: "Added it." }],
  ],
  "Remove it": [[{ tool: "Bash", input: { command: "rm new.txt" } }]],
  "Take a while": [[{ tool: "Bash", input: { command: "sleep 4" } }], [{ text: "Hurrying." }]],
  "Fail now": [[]],
  "A wrong turn": [[{ text: "A dead end." }]],
  "Thank you": [[{ text: "You are welcome." }]],
});
// The first run's welcome needs the network.
home.write(".claude.json", JSON.stringify({ hasCompletedOnboarding: true }));
const id = crypto.randomUUID();
const { sees, press, say } = await stage(home, ["claude", "--session-id", id, "--permission-mode", "default"], {
  ANTHROPIC_BASE_URL: model.url.origin,
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
});
const screens: Record<string, string> = {};
screens.trust = await sees("trust this folder");
await press(...(/❯ (\d. )?No/.test(screens.trust) ? ["Down"] : []), "Enter");
screens.key = await sees("use this API key");
await press("Up", "Enter");
screens.fresh = await sees("Claude Code v");
await say("Change the greeting");
screens.permission = await sees("Do you want to");
await press("Enter");
await sees("It now says");
await say("<b>Add</b> a file");
await sees("Do you want to");
await press("Enter");
screens.answered = await sees("Added it.");
await say("Remove it");
await sees("Do you want to");
await press("Escape");
await sees("Interrupted");
await say("!echo mine");
await sees("mine");
await Bun.sleep(1500);
await say("/compact");
await sees("Compacted");
await say("Thank you");
await sees("You are welcome");
await say("Fail now");
await sees("The model refuses");
await say("/nonsense");
await sees("Unknown command");
await press("-l", "\x1b[200~one\ntwo\nthree\nfour\x1b[201~");
await say("");
await sees("four");
await say("A wrong turn");
await sees("A dead end.");
await say("/rewind");
await sees("Rewind");
await press("Up", "Enter");
await sees("Restore conversation");
await press("Enter");
await sees("A wrong turn");
await press("C-u");
await say("Take a while");
await sees("esc to interrupt");
await say("And hurry");
await sees("Hurrying");
for (const picker of ["model", "resume", "help"]) {
  await say(`/${picker}`);
  screens[picker] = await sees("▔▔▔");
  await press("Escape");
  await Bun.sleep(600);
}
const [folder] = home.list(".claude/projects");
const records = Bun.JSONL.parse(home.read(`.claude/projects/${folder}/${id}.jsonl`));
/** The vendor's own prompts are left out, and its other long texts cut. */
const lines = records
  .filter(({ type }) => !type.startsWith("api-request"))
  .map((record) => {
    const { type, uuid, parentUuid, attachment } = record;
    return attachment && attachment.type !== "queued_command" ? { type, uuid, parentUuid } : record;
  })
  .map((record) => JSON.stringify(record, (_, value) => (value?.length > 200 ? `${value.slice(0, 60)}…` : value)));
keepFixture("claude.jsonl", `${lines.join("\n").replaceAll(home.path, "/tmp/home")}\n`);
keepScreens("claude", screens);
