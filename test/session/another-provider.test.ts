// Follows the recipe in CONTRIBUTING.md for a session provider, with a multiplexer that has one pane.
import { expect, test } from "bun:test";
import { PROVIDERS } from "../../src/session/providers.ts";
import { InProcess } from "../support/in-process.ts";
import { until } from "../support/wait.ts";

const pane = { id: "@1", tab: "tab", space: "space" };
const spaces = [
  {
    id: "space",
    label: "Work",
    tabs: [{ id: "tab", label: "One", focused: true, panes: [{ ...pane, rect: { x: 0, y: 0, width: 1, height: 1 } }] }],
  },
];

class OnePaneProvider {
  readonly paneExamples = ["@1"];
  private readonly session;

  constructor(private readonly context) {
    const knownPane = (id: string) => (id === pane.id ? pane : undefined);
    const { machine, desk: cardHolder } = context;
    this.session = {
      kind: "boxes",
      name: "boxes",
      socket: "/boxes",
      machine,
      spaces,
      cardHolder,
      knownPane,
      readPane: async (id) => knownPane(id),
    };
  }

  sessions = () => [this.session];
  parsePane = (word: string) => (word.startsWith("@") ? { pane: word } : undefined);
  findPane = async () => ({ session: this.session, pane });
  async findAsker({ ring }) {
    const { desk } = this.context;
    return ring?.from === "claude"
      ? { session: desk, pane: desk.knownPane("desk"), terminalPane: await this.findPane() }
      : undefined;
  }
}

test("a provider that is only listed gets its panes listed, its agents placed and its ids named", async () => {
  PROVIDERS.splice(-1, 0, OnePaneProvider);
  await using home = await InProcess.start().finally(() => PROVIDERS.splice(-2, 1));
  await home.hook("UserPromptSubmit", { prompt: "Work" });
  const agent = await until(() => home.services.agents.all()[0]);
  expect(agent.pane).toEqual({ machine: "local", session: "boxes", pane: "@1" });
  expect(home.services.sessionIndex.panes().map(({ pane }) => pane.id)).toContain("@1");
  expect(JSON.stringify(await home.call(["close", "nonsense"]))).toContain("@1 or desk:2");
});
