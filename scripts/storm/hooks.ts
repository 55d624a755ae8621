import { until } from "../../test/support/wait.ts";
import type { Ledger } from "./ledger.ts";
import { type Step, tokenOf } from "./plan.ts";
import type { Viewer } from "./viewer.ts";
import { SETTLE_MS, type Site } from "./world.ts";

/** What a window shows after each event. An agent that has ended is not listed. */
const STATES = { UserPromptSubmit: "working", Stop: "done", SessionEnd: undefined };

interface Awaited {
  site: string;
  session: string;
  name: keyof typeof STATES;
  token: string;
  /** The windows that have yet to show the event. */
  unseenBy: Viewer[];
}

/**
 * Gives each hook its event, and sees it arrive at both listeners. A window shows only an agent's latest event, so an
 * agent reports its next only once both have shown the last. Until then, a new agent takes its place.
 */
export class Hooks {
  private readonly free: { site: string; session: string; isListed: boolean }[] = [];
  private readonly awaited = new Set<Awaited>();

  constructor(
    private readonly viewers: readonly Viewer[],
    private readonly ledger: Ledger,
  ) {}

  /** `run` runs the hook, and returns whether it said that it had kept the event. */
  async report(step: Step, { name: site }: Site, run: (event: object) => Promise<boolean>): Promise<void> {
    this.glance();
    const token = tokenOf(step);
    const at = this.free.findIndex((agent) => agent.site === site);
    const { session, isListed } = (at >= 0 && this.free.splice(at, 1)[0]) || { session: token, isListed: false };
    const name = isListed && step.index % 5 === 0 ? "SessionEnd" : step.index % 2 ? "Stop" : "UserPromptSubmit";
    if (await run({ hook_event_name: name, session_id: session, prompt: token, last_assistant_message: token }))
      this.awaited.add({ site, session, name, token, unseenBy: [...this.viewers] });
    else this.free.push({ site, session, isListed: false });
  }

  async checkArrivals(): Promise<void> {
    await until(() => this.glance() === 0, "the hooks' events", SETTLE_MS).catch(() => {});
    for (const { site, session, name, token, unseenBy } of this.awaited) {
      for (const viewer of unseenBy) {
        const { state = "nothing", text = "" } = viewer.agent(site, session) ?? {};
        const detail = `${token}, ${name} on ${site}: the ${viewer.name} listener shows ${state} ${text}`;
        this.ledger.find("a hook's event missing", detail);
      }
    }
  }

  /** Returns how many events are still awaited. */
  private glance(): number {
    for (const event of this.awaited) {
      const { site, session, name, token } = event;
      event.unseenBy = event.unseenBy.filter((viewer) => {
        const agent = viewer.agent(site, session);
        return !(viewer.sees(site) && agent?.state === STATES[name] && (!agent || agent.text === token));
      });
      if (event.unseenBy.length > 0) continue;
      this.awaited.delete(event);
      this.ledger.add("arrived", token);
      if (name !== "SessionEnd") this.free.push({ site, session, isListed: true });
    }
    return this.awaited.size;
  }
}
