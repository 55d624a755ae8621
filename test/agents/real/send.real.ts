// What the model gets from the chat's box. With RECORD=1 it also keeps the screens that input-box.test.ts reads.
import { expect, test } from "bun:test";
import { isAtRest } from "../../../src/protocol/agent-state.ts";
import { Home } from "../../support/home.ts";
import { keepFixture } from "../record/stage.ts";
import { realChat, START_MS } from "./chat.ts";
import { SETUPS } from "./setups.ts";

const FOUR_LINES = "one\ntwo\nthree\nfour";
/** Claude Code wraps a long paste in tags, and OpenCode adds a space to it. */
const asPasted = (text = "") => text.replace(/<\/?pasted_content id="\w+">/g, "").trim();

for (const name of Object.keys(SETUPS)) {
  test(`${name}'s model gets the box's text and nothing else`, async () => {
    await using home = new Home();
    const { model, shown, screen, comes, send, stop, type } = await realChat(home, name);
    const putsBack = name === "claude" || name === "copilot";
    const screens: Record<string, string> = {};
    const prompts = () => [...shown.entries.values()].filter(({ kind }) => kind === "prompt").map(({ text }) => text);
    const entered = (text: string) => comes(async () => (await screen()).includes(text));
    async function arrives(text: string, read = (prompt: string) => prompt) {
      const sent = await send(text);
      await comes(() => model.prompts.some((prompt) => read(prompt) === text), START_MS);
      await comes(() => sent()?.state === "delivered");
    }

    await arrives("Hello");
    await arrives("ends in \\");
    await arrives("It should return :ok", (prompt) => prompt?.trimEnd());
    await arrives(FOUR_LINES, asPasted);
    await arrives("Read @README.md", (prompt) => prompt?.replace(/\n\n+<tagged_files>.*/s, "").trimEnd());
    await comes(() => prompts().some((text) => text.trimEnd() === FOUR_LINES));

    for (const stopped of ["Stop me\nplease", `Stop me\n${FOUR_LINES}`]) {
      model.holds = true;
      await arrives(stopped, asPasted);
      await comes(() => shown.state === "working");
      screens.working = await screen("ansi");
      expect(await Promise.all([stop(), stop()])).toEqual([putsBack ? { unsent: stopped } : {}, {}]);
      expect(await screen()).not.toContain("Rewind");
      if (putsBack) await comes(() => !prompts().includes(stopped));
      model.holds = false;
      await arrives(`After ${stopped.length}`);
    }

    await comes(() => isAtRest(shown.state));
    screens.empty = await screen("ansi");
    await type("half typed");
    await entered("half typed");
    screens.typed = await screen("ansi");
    const held = await send("Held");
    await comes(() => held()?.why?.includes("unsent text"));
    expect(await screen()).toContain("half typed");
    expect(model.prompts.join()).not.toMatch(/half typed|Held/);
    if (process.env.RECORD) keepFixture(`${name}-boxes.json`, `${JSON.stringify(screens, null, 2)}\n`);
  });
}

test("codex's chat goes on after a return to an earlier prompt", async () => {
  await using home = new Home();
  const { shown, screen, comes, send, type } = await realChat(home, "codex");
  const texts = () => [...shown.entries.values()].map(({ text }) => text);
  for (const [at, prompt] of ["First", "Wrong"].entries()) {
    await send(prompt);
    await comes(async () => (await screen()).split("Worked for").length === at + 2);
  }
  for (const key of ["\x1b", "\x1b", "\r"]) {
    await type(key);
    // Keys that come together read as one sequence.
    await Bun.sleep(1000);
  }
  await comes(async () => (await screen()).includes("reverted"));
  await type("\x15");
  await send("Right");
  await comes(() => texts().at(-2) === "Right");
  expect(texts()).toEqual(["The turns before this point show only in the terminal", "Right", "Done."]);
});

test("an agent that quits at once is soon said to be absent", async () => {
  await using home = new Home();
  home.program("claude", "echo 'no licence' >&2; exit 1");
  const { screen } = await realChat(home, "claude", {}, "ended");
  expect(await screen()).toContain("no licence");
});
