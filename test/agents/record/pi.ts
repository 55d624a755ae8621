// Records the fixtures of pi, from the `pi` on the PATH.
import { Home } from "../../support/home.ts";
import { anthropicModel } from "../models/anthropic.ts";
import { keepFixture, keepScreens, stage } from "./stage.ts";

await using home = new Home();
const path = "greeting.txt";
const counting = Array.from({ length: 20 }, (_, at) => `${at + 2}\n`).join("");
home.write(`project/${path}`, `hello\n${counting}end\n`);
const edits = [
  { oldText: "hello", newText: "goodbye\nfor now" },
  { oldText: "end", newText: "fin" },
];
using model = anthropicModel({
  "Change the greeting": [
    [{ thinking: "I should look first." }, { tool: "bash", input: { command: "head -1 greeting.txt" } }],
    [{ tool: "bash", input: { command: "ls missing" } }],
    [{ tool: "edit", input: { path, edits } }],
    [{ text: "It now says **goodbye**." }],
  ],
  "<b>Add</b> a file": [[{ tool: "write", input: { path: "new.txt", content: "fresh\n" } }], [{ text: "Added it." }]],
  "Take a while": [[{ tool: "bash", input: { command: "sleep 60" } }]],
  "Fail now": [[]],
  "A wrong turn": [[{ text: "A dead end." }]],
  "Thank you": [[{ text: "You are welcome." }]],
});
const models = [{ id: "scripted", reasoning: true }];
const scripted = { baseUrl: model.url.origin, api: "anthropic-messages", apiKey: "dummy", models };
home.write(".pi/agent/models.json", JSON.stringify({ providers: { scripted } }));
const { sees, press, say } = await stage(home, ["pi", "--offline", "--session", home.at("session.jsonl")]);
const screens: Record<string, string> = {};
screens.fresh = await sees("scripted");
await say("Change the greeting");
await sees("It now says");
await say("<b>Add</b> a file");
screens.answered = await sees("Added it.");
await say("Take a while");
await sees("sleep 60");
await press("Escape");
await sees("aborted");
await say("Fail now");
await sees("Error: 400");
await say("!echo mine");
await sees("mine");
await say("/compact");
await sees("ompacted");
await say("A wrong turn");
await sees("A dead end.");
for (const picker of ["model", "resume", "settings", "login", "fork"]) {
  await say(`/${picker}`);
  screens[picker] = await sees("");
  await press("Escape");
  await sees("");
}
await say("/tree");
screens.tree = await sees("Session Tree");
await press("Up", "Enter");
screens.summarize = await sees("Summarize");
await press("Enter");
await sees("Navigated");
await press("C-u");
await say("Thank you");
await sees("You are welcome");
keepFixture("pi.jsonl", home.read("session.jsonl").replaceAll(home.path, "/tmp/home"));
keepScreens("pi", screens);
