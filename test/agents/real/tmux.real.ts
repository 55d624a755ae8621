// The real agents as chat in the real tmux. They have no hooks here, so their screens alone give their state.
import { expect, test } from "bun:test";
import { isAtRest } from "../../../src/protocol/agent-state.ts";
import { Home } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { startTmux } from "../../support/tmux.ts";
import { until } from "../../support/wait.ts";
import { START_MS, tappedModel } from "./chat.ts";

for (const name of ["claude", "codex", "gemini", "copilot"] as const) {
  test(`${name} is started in tmux, prompted and stopped`, async () => {
    await using home = new Home();
    const model = tappedModel(home, name);
    const tmux = await startTmux(home);
    await home.serve();
    const launch = { env: tmux.inPane(), cwd: home.at("project") };
    const { pane } = (await home.ovvi(["agent", name, "--tab", "--json"], launch)).json;
    const window = await PairedWindow.open(home);
    const { api, world } = window;
    const at = { machine: "local", session: world.machines[0].sessions[0], pane };
    const shown = { state: "", texts: [] as string[] };
    void (async () => {
      for await (const item of api.chat.follow({ at }, new AbortController().signal)) {
        if ("state" in item) shown.state = item.state;
        else shown.texts.push(...item.entries.map(({ text }) => text));
      }
    })().catch(() => {});
    const comes = (condition: () => unknown, ms?: number) =>
      until(condition, undefined, ms).catch(async (error) => {
        throw new Error(`${error.message}\n${JSON.stringify(shown)}\n${await tmux.screen(pane)}`);
      });

    // The agent is still starting.
    await window.send(at, "one\ntwo");
    await comes(() => shown.texts.includes("one\ntwo") && shown.texts.length > 1 && isAtRest(shown.state), START_MS);
    expect(model.prompts).toContain("one\ntwo");
    model.holds = true;
    await window.send(at, "Stop me");
    await comes(() => shown.state === "working");
    await window.stopTurn(at);
    await comes(() => isAtRest(shown.state));
  });
}
