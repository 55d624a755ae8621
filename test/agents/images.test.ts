// The records here have the shapes that the real agents write for an image and for a command that begins with `!`.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import type { Agent } from "../../src/agents/agent.ts";
import { claude } from "../../src/agents/claude/agent.ts";
import { codex } from "../../src/agents/codex/agent.ts";
import { opencode } from "../../src/agents/opencode/agent.ts";
import { pi } from "../../src/agents/pi/agent.ts";
import { Home } from "../support/home.ts";
import { firstPage, fixture, machineAt } from "./recorded.ts";

const picture = (bytes: number) => Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(bytes - 8, 1)]);
const [PASTED, RETURNED] = [picture(3_000_000), picture(300)];
const address = (bytes: Buffer) => `data:image/png;base64,${bytes.toBase64()}`;
const text = (text: string) => ({ type: "text", text });
const PRINTED = "a  <b> &amp;\n  c";

function writeLines(home: Home, records: object[]) {
  return home.write("chat.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

function claudeChat(home: Home) {
  const image = (bytes: Buffer) => ({ type: "image", source: { type: "base64", data: bytes.toBase64() } });
  const contents = [
    [text("[Image #1] See"), image(PASTED)],
    [{ type: "tool_result", tool_use_id: "read", content: [image(RETURNED)] }],
    "<bash-input>show</bash-input>",
    "<bash-stdout>a  &lt;b&gt; &amp;amp;\n  c</bash-stdout><bash-stderr></bash-stderr>",
  ];
  const record = (content, at) => ({ type: "user", uuid: `${at}`, parentUuid: `${at - 1}`, message: { content } });
  return writeLines(home, contents.map(record));
}

function piChat(home: Home) {
  const image = (bytes: Buffer) => ({ type: "image", data: bytes.toBase64(), mimeType: "image/png" });
  const messages = [
    { role: "user", content: [text("See"), image(PASTED)] },
    { role: "toolResult", toolCallId: "read", content: [image(RETURNED)], isError: false },
    { role: "bashExecution", command: "show", output: PRINTED, exitCode: 0 },
  ];
  const record = (message, at) => ({ type: "message", id: `${at}`, parentId: at ? `${at - 1}` : null, message });
  return writeLines(home, messages.map(record));
}

function codexChat(home: Home) {
  const image = (bytes: Buffer) => ({ type: "input_image", image_url: address(bytes) });
  const item = (item) => ({ type: "event_msg", payload: { type: "item_completed", item } });
  const ran = { command: ["/bin/bash", "-lc", "show"], status: "completed", aggregated_output: PRINTED };
  return writeLines(home, [
    { type: "response_item", payload: { type: "message", role: "user", content: [image(PASTED)] } },
    item({ type: "UserMessage", content: [{ type: "local_image", path: "/a.png" }, text("[Image #1] See")] }),
    item({ type: "ImageView", path: "file:///a%20b.png" }),
    { type: "response_item", payload: { type: "custom_tool_call_output", output: [image(RETURNED)] } },
    item({ type: "CommandExecution", source: "user_shell", ...ran }),
  ]);
}

function opencodeChat(home: Home) {
  using database = new Database(home.write(".local/share/opencode/opencode.db", ""));
  database.run(`PRAGMA synchronous = OFF; ${fixture("opencode.sql")}`);
  const file = (bytes: Buffer) => ({ type: "file", mime: "image/png", url: address(bytes) });
  const tool = (tool: string, state: object) => ({ type: "tool", tool, state: { status: "completed", ...state } });
  const parts = [
    file(PASTED),
    tool("read", { attachments: [file(RETURNED)] }),
    { ...text("The following tool was executed by the user"), synthetic: true },
    tool("bash", { input: { command: "show" }, output: PRINTED }),
  ];
  for (const [at, part] of parts.entries()) {
    const info = at % 2 ? { role: "assistant", parentID: `m${at - 1}` } : { role: "user" };
    database.run("INSERT INTO message VALUES (?, 'ses', ?, 0, ?)", [`m${at}`, at, JSON.stringify(info)]);
    database.run("INSERT INTO part VALUES (?, ?, 'ses', 0, 0, ?)", [`p${at}`, `m${at}`, JSON.stringify(part)]);
  }
  return "ses";
}

const CHATS: [string, Agent, (home: Home) => string][] = [
  ["claude", claude, claudeChat],
  ["pi", pi, piChat],
  ["codex", codex, codexChat],
  ["opencode", opencode, opencodeChat],
];

test.each(CHATS)(
  "%s: images are described and read on demand, and a ! command is the person's",
  async (_, agent, write) => {
    await using home = new Home();
    const conversation = write(home);
    const entries = await firstPage(agent, home, conversation);
    expect(JSON.stringify(entries).length).toBeLessThan(2000);
    expect(JSON.stringify(entries)).not.toMatch(/\[(local_)?image\]/);
    const images = entries.flatMap(({ images }) => images ?? []);
    expect(images).toMatchObject([PASTED, RETURNED].map(({ length }) => ({ type: "image/png", bytes: length })));
    const transcript = agent.transcript(machineAt(home), conversation);
    const read = (id: string) => transcript.image(id, new AbortController().signal);
    expect(PASTED.equals(await read(images[0].id))).toBe(true);
    expect(RETURNED.equals(await read(images[1].id))).toBe(true);
    for (const id of ["", "@5 1", `${images[1].id}1`]) expect(await read(id)).toBeUndefined();
    const own = entries.filter(({ kind, byPerson }) => kind === "tool" && byPerson);
    expect(own).toMatchObject([{ input: "show", output: PRINTED }]);
  },
);
