import { expect } from "bun:test";
import type { AgentView } from "../../../src/agents/view.ts";
import { type Home, OVVI } from "../../support/home.ts";
import type { Laptop } from "../../support/laptop.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { Repository } from "../../support/repository.ts";
import { sshHost } from "../../support/ssh.ts";
import { PROGRAM } from "../../support/tmux.ts";
import { until } from "../../support/wait.ts";

const STAND_IN = `${import.meta.dir}/stand-in.ts`;
export const INSTALLED = ".local/bin/ovvi";
export const OWN_SETTINGS = '{ "theme": "dark" }\n';

/** Types a line at a shell, which must succeed, and gives what it printed. */
export async function type(home: Home, line: string) {
  const result = await home.run(["sh", "-c", line]);
  expect(result, line).toMatchObject({ code: 0 });
  return result.stdout;
}

export const serveInstalled = (home: Home) => home.serve(["--desk"], { binary: home.at(INSTALLED) });

/** A laptop with its window, and a host with a repository. */
export class Day {
  window: PairedWindow;

  private constructor(
    readonly laptop: Laptop,
    readonly devbox: Home,
    readonly shop: Repository,
  ) {}

  /** Types the README's lines for a computer with no service manager. */
  static async install(laptop: Laptop) {
    const devbox = await sshHost(laptop, "devbox");
    devbox.program("claude", `exec bash -c 'exec -a claude "$0" "$@"' ${process.execPath} ${STAND_IN} "$@"`);
    devbox.write(".profile", `export PATH='${devbox.env.PATH}'\n`);
    devbox.write(".gitconfig", "[user]\nname = Ada\nemail = ada@example.org\n");
    devbox.write(".claude/settings.json", OWN_SETTINGS);
    devbox.defer(() => devbox.run([PROGRAM, "kill-server"]));
    const day = new Day(laptop, devbox, new Repository(devbox, "shop"));
    day.shop.commit({ "retry.ts": "// Retries\n\n\n\nconst TRIES = 1;\n" });
    laptop.fileDesktop();

    await type(laptop, `${OVVI} install`);
    laptop.listener = await serveInstalled(laptop);
    day.window = await PairedWindow.open(laptop);
    await type(laptop, "ovvi setup claude --write && ovvi doctor");
    expect(await type(laptop, "ovvi machine add devbox")).toStartWith("devbox is connected");
    await type(laptop, "ssh devbox '~/.local/bin/ovvi setup claude --write'");
    return day;
  }

  get machine() {
    return this.window.world.machines.find(({ name }) => name === "devbox").id;
  }

  /** Waits until the agent on that branch has all these fields. */
  agent(branch: string, fields: Partial<AgentView> = {}) {
    const rows = () => this.window.world.agents;
    const wanted = { branch, ...fields };
    return until(() => rows().find((row) => Bun.deepMatch(wanted, row)), JSON.stringify(wanted)).catch((error) => {
      throw new Error(`${error.message}, among ${JSON.stringify(rows(), null, 1)}`);
    });
  }

  /** Waits for what the agent on that branch asks. */
  item(branch: string, kind: string) {
    const { world } = this.window;
    const isItsOwn = ({ agentId }) => world.agents.find(({ id }) => id === agentId)?.branch === branch;
    return until(() => world.pending.find((item) => item.kind === kind && isItsOwn(item)), `a ${kind} on ${branch}`);
  }

  start(task: { prompt?: string; resume?: string; worktree: object }) {
    const where = { machine: this.machine, folder: "~/shop", program: "claude" };
    return this.window.api.tasks.start({ id: crypto.randomUUID(), ...where, ...task });
  }

  async send(branch: string, text: string) {
    await this.window.api.agents.send({ id: crypto.randomUUID(), agent: (await this.agent(branch)).id, text });
  }
}
