import { existsSync } from "node:fs";
import { type Home, OVVI } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { stage } from "../record/stage.ts";
import { stopCodexDaemon } from "./chat.ts";
import { SETUPS } from "./setups.ts";

/** A real agent in tmux with the hooks that `ovvi setup` writes, and a window that watches. */
export async function hookedAgent(home: Home, name: "claude" | "codex", script: object, flags: string[] = []) {
  const model = SETUPS[name].serve(script);
  home.defer(() => void (model[Symbol.asyncDispose] ?? model[Symbol.dispose]).call(model));
  home.write("project/greeting.txt", "hello\n");
  SETUPS[name].configure(home, new URL(model.url).origin);
  home.write(".claude/settings.json", JSON.stringify({ permissions: { disableAutoMode: "disable" } }));
  home.fileDesktop();
  await home.serve();
  const setup = await home.ovvi(["setup", name, "--write", ...flags]);
  if (setup.code !== 0) throw new Error(setup.stdout + setup.stderr);
  const { api, world } = await PairedWindow.open(home);
  const terminal = await stage(home, [name], { OVVI });
  if (name === "codex") {
    home.defer(() => stopCodexDaemon(home));
    await terminal.sees("Trust all");
    await terminal.press("2");
    await terminal.sees("");
    await terminal.press("Enter");
  }
  await terminal.sees(name === "codex" ? "Sol default" : "Claude Code v");
  /** Waits, and shows the terminal and the entries if it is in vain. */
  const comes = <Value>(condition: () => Value, ms?: number) =>
    until(condition, undefined, ms).catch(async (error) => {
      throw new Error(`${error.message}\n${JSON.stringify(world.agents)}\n${await terminal.sees("")}`);
    });
  const waiting = () => world.pending.find(({ kind }) => kind === "permission");
  return {
    ...terminal,
    world,
    comes,
    waiting,
    made: (file: string) => existsSync(home.at(`project/${file}`)),
    is: (state: string, ms?: number) => comes(() => world.agents.length === 1 && world.agents[0].state === state, ms),
    /** Answers the next permission from the window, and gives what that showed. */
    async decide(answer: object) {
      const { id, payload } = await comes(waiting);
      await api.pending.answer({ id, answer });
      await comes(() => waiting()?.id !== id);
      return payload;
    },
  };
}
