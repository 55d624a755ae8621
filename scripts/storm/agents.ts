import { ringBell } from "../../src/client/bells.ts";
import { moddedAgent } from "../../test/support/modded-agent.ts";
import type { Ledger } from "./ledger.ts";
import { indexOf, payloadOf } from "./plan.ts";
import type { Viewer } from "./viewer.ts";
import type { Site, World } from "./world.ts";

const PER_MACHINE = 3;

export type Agent = Awaited<ReturnType<typeof moddedAgent>> & { site: Site };

/** The stand-ins for Claude Code that take messages, each through the mod that `ovvi setup` writes. */
export class Agents {
  /** Those that have been killed too, since their last words may still be in a pipe. */
  private readonly all: Agent[] = [];

  constructor(private readonly ledger: Ledger) {}

  async start({ sites }: World): Promise<void> {
    const starting = sites.map(async (site) => {
      const { code, stderr } = await site.home.ovvi(["setup", "claude", "--write"]);
      if (code !== 0) throw new Error(`ovvi setup exited ${code}: ${stderr}`);
      await Promise.all(Array.from({ length: PER_MACHINE }, () => this.add(site)));
    });
    await Promise.all(starting);
  }

  on(site: Site): Agent[] {
    return this.all.filter((agent) => agent.site === site && !agent.child.killed);
  }

  areReachableFrom(viewer: Viewer): boolean {
    return this.all.every(({ site, session }) => viewer.agent(site.name, session)?.channel.kind === "mod");
  }

  /** The next agent starts in the same folder, and must get nothing that was meant for this one. */
  async replace({ session, child, site }: Agent): Promise<void> {
    this.ledger.add("killed", session);
    child.kill("SIGKILL");
    await child.exited;
    await this.add(site);
  }

  /** Moves the prompts that the agents have got into the ledger. */
  catchUp(): void {
    for (const { session, prompts } of this.all) {
      for (const { text, asUser } of prompts.splice(0)) {
        const [token = ""] = text.split("|");
        this.ledger.add("heard", token, session, asUser && text === payloadOf({ index: indexOf(token) }).trim());
      }
    }
  }

  async stop(): Promise<void> {
    const running = this.all.filter(({ child }) => !child.killed);
    for (const { child } of running) child.kill();
    await Promise.all(running.map(({ child }) => child.exited));
    // A bell takes up to 5 s to notice by itself that its agent has gone. Those of the killed agents are left to do so.
    for (const { site, child } of running) ringBell(site.home.path, child.pid);
  }

  private async add(site: Site): Promise<void> {
    this.all.push({ ...(await moddedAgent(site.home)), site });
  }
}
