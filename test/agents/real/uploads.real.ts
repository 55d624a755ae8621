// What the real agents make of a file that the window has sent.
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { scopeOf } from "../../../src/comments/scope.ts";
import { quotedPath } from "../../../src/web/upload/insertion.ts";
import { Home } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { startTmux } from "../../support/tmux.ts";
import { upload } from "../../support/upload.ts";
import { until } from "../../support/wait.ts";
import { START_MS, tappedModel } from "./chat.ts";
import { setUpAgent } from "./set-up.ts";

const PICTURE = Bun.file(`${import.meta.dir}/../../../docs/window.png`);

test.each(["claude", "codex"] as const)("%s attaches an image whose path is pasted", async (name) => {
  await using home = new Home();
  const model = tappedModel(home, name);
  const tmux = await startTmux(home);
  await home.serve();
  const launch = { env: tmux.inPane(), cwd: home.at("project") };
  const { pane } = (await home.ovvi(["agent", name, "--tab", "--json"], launch)).json;
  const window = await PairedWindow.open(home);
  const at = { machine: "local", session: window.world.machines[0].sessions[0], pane };
  // While Codex starts, it shows a box that takes only text.
  await window.send(at, "Hello");
  await until(() => model.prompts.includes("Hello"), "the prompt", START_MS);
  const terminal = window.terminal(at, { control: true });
  for (const [index, file] of ["a shot.png", "Bob's.png"].entries()) {
    terminal.send({ paste: `${quotedPath(await upload(window, { at }, file, PICTURE))} ` });
    await tmux.shows(`[Image #${index + 1}]`, pane);
  }
  expect(await tmux.screen(pane)).not.toContain("uploads");
});

test("gemini is told of a copy of an upload that it may read, which goes when it quits", async () => {
  await using home = new Home();
  const read = { name: "read_file", input: { file_path: "" } };
  const script = { "Read it at": [{ text: "Noted." }], "Go on": [{ tool: read }, { text: "Read." }] };
  const { sees, say, row, comes, prompts, requests, lastSaid } = await setUpAgent(home, "gemini", script);
  const to = { scope: scopeOf("local", "explorer", "/") };
  const path = await upload(await PairedWindow.open(home), to, "my notes.txt", new Blob(["plum42"]));
  await sees("Type your message");
  await say(`Look at ${quotedPath(path)}`);
  await row("done", "Noted.");
  read.input.file_path = /Read it at (.*)</.exec(prompts.at(-1))[1];
  await say("Go on");
  expect(await lastSaid((await row("done", "Read.")).id)).toBe("Read.");
  expect(JSON.stringify(requests.at(-1))).toContain("plum42");
  await say("/quit");
  await comes(() => !existsSync(read.input.file_path));
});

test("claude reads an upload without asking, after setup", async () => {
  await using home = new Home();
  let path = "";
  const read = () => [{ tool: "Read", input: { file_path: path } }];
  const tell = (conversation: string) => [{ text: `It holds ${conversation.match(/plum\d+/)}` }];
  const { sees, say, permissions } = await setUpAgent(home, "claude", { Go: [read, tell] });
  const to = { scope: scopeOf("local", "explorer", "/") };
  path = await upload(await PairedWindow.open(home), to, "notes.txt", new Blob(["plum42"]));
  await sees("Claude Code v");
  await say("Go");
  await sees("It holds plum42");
  expect(permissions()).toEqual([]);
});
