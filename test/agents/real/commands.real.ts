// Enter must run the command that was written, and never one that the agent's menu offers in its place.
import { expect, test } from "bun:test";
import { Home } from "../../support/home.ts";
import { realChat } from "./chat.ts";

/** Each step is a message, and what then shows on the screen. With nothing to show, the model gets it as text. */
const STEPS = {
  claude: [["/cler"], ["/add-dir do", "was not found"], ["/model", "Select model"]],
  codex: [["/"], ["/mcp", "MCP Tools"], ["/sta", "Unrecognized command '/sta'"]],
  pi: [["/nw"], ["/thinking h", 'level "h"'], ["/new", "New session started"]],
  opencode: [
    ["/nw"],
    ["/"],
    ["/comp"],
    ["/init", "Writing rules"],
    ["/clear", "Ask anything"],
    ["/models", "Select model"],
  ],
  gemini: [
    ["/cler"],
    ["/"],
    ["/directory add do", "Error adding 'do'"],
    ["/memory ", "requires a subcommand"],
    ["/about", "CLI Version"],
  ],
  copilot: [
    ["/cler"],
    ["/api"],
    ["/"],
    ["/theme d", "Invalid color mode: d"],
    ["/add-dir ", "Usage: /add-dir"],
    ["/add-dir do", "Failed to add directory"],
    ["/vim", "Vim mode enabled"],
    ["/src"],
    ["/clear", "Started a fresh session"],
  ],
};

for (const [name, steps] of Object.entries(STEPS)) {
  test(`${name} completes no command and no argument`, async () => {
    await using home = new Home();
    home.write("project/docs/notes.md", "");
    const { model, screen, comes, send } = await realChat(home, name);
    for (const [text, shows] of [["Hello"], ...steps]) {
      await send(text);
      if (shows) await comes(async () => (await screen()).includes(shows));
      else await comes(() => model.prompts.some((prompt) => prompt?.trim() === text));
    }
    expect(model.prompts.map((prompt) => prompt?.trim())).not.toContain(steps.at(-1)[0]);
  });
}
