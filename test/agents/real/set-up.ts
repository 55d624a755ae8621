import type { Home } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { stage } from "../record/stage.ts";
import { tappedModel } from "./chat.ts";
import type { SETUPS } from "./setups.ts";

const STEP_MS = 40_000;

/** A real agent in tmux after `ovvi setup`, and a window. `adjust` can change the person's settings before the setup. */
export async function setUpAgent(
  home: Home,
  name: keyof typeof SETUPS,
  script = {},
  adjust = () => {},
  flags = [],
  wrapper = [],
) {
  const { prompts, requests } = tappedModel(home, name, script);
  await adjust();
  home.fileDesktop();
  await Promise.all([home.ovvi(["setup", name, "--write"]), home.serve([])]);
  const { world, api } = await PairedWindow.open(home);
  const terminal = await stage(home, [...wrapper, name, ...flags]);
  /** Waits, and shows the terminal and the rows if it is in vain. */
  const comes = <T>(condition: () => T) =>
    until(condition, undefined, STEP_MS).catch(async (error) => {
      throw new Error(`${error.message}\n${await terminal.sees("")}\n${JSON.stringify(world.agents)}`);
    });
  const permissions = () => world.pending.filter(({ kind }) => kind === "permission");
  const permission = () => comes(() => permissions()[0]);
  return {
    ...terminal,
    api,
    world,
    prompts,
    requests,
    comes,
    permissions,
    permission,
    async lastSaid(agent: string) {
      for await (const { entries } of api.chat.follow({ agent }, AbortSignal.timeout(STEP_MS)))
        return entries.at(-1)?.text;
    },
    rows: () => world.agents,
    row: (state: string, text = "") =>
      comes(() => world.agents.find((row) => row.state === state && row.text.includes(text))),
    decide: async (answer: object) => api.pending.answer({ id: (await permission()).id, answer }),
  };
}
