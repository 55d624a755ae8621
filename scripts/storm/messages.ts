import type { MessageView } from "../../src/agents/messages/views.ts";
import { codeOf } from "../../src/protocol/errors.ts";
import { until } from "../../test/support/wait.ts";
import type { Agents } from "./agents.ts";
import type { Ledger } from "./ledger.ts";
import { payloadOf, type Step, tokenOf } from "./plan.ts";
import type { Viewer } from "./viewer.ts";
import { DEADLINE_MS, SETTLE_MS, type Site } from "./world.ts";

const ENDED: MessageView["state"][] = ["delivered", "returned", "unsure"];

/** Writes to the agents from either window. */
export class Messages {
  constructor(
    private readonly agents: Agents,
    private readonly ledger: Ledger,
  ) {}

  /** Like a page, it sends again with the same id when the window closes with no reply. */
  async send(step: Step, site: Site, viewer: Viewer): Promise<void> {
    viewer.connected();
    const listed = this.agents.on(site).flatMap(({ session }) => {
      const agent = viewer.agent(site.name, session);
      return agent ? { session, id: agent.id } : [];
    });
    const to = listed[(step.index >> 1) % listed.length];
    if (!to) throw new Error("the window lists no agent of that machine");
    const sending = { id: crypto.randomUUID(), agent: to.id, text: payloadOf(step).trim() };
    const enter = (fate: string): void => this.ledger.add("sent", tokenOf(step), to.session, viewer.name, fate);
    for (let isFirst = true; ; isFirst = false) {
      const { api } = await until(() => viewer.window, "the window", DEADLINE_MS);
      try {
        await api.agents.send(sending);
      } catch (error) {
        if (codeOf(error) === "closed") continue;
        enter(isFirst && codeOf(error) !== "timeout" ? "refused" : "doubtful");
        throw error;
      }
      enter("stored");
      // A page that is reloaded before it has read the reply does this.
      if (step.index % 5 === 0) await api.agents.send(sending).catch(() => {});
      return;
    }
  }

  /** Waits until no message is under way, and enters those that have come back to the person. */
  async settle(viewers: readonly Viewer[]): Promise<void> {
    const shown = (): MessageView[] =>
      viewers.flatMap((viewer) => {
        const { agents, strays } = viewer.connected().world;
        return [...agents.flatMap(({ messages }) => messages), ...strays];
      });
    await until(() => shown().every(({ state }) => ENDED.includes(state)), "the messages", SETTLE_MS).catch(() => {});
    for (const { text, state, why } of shown()) this.ledger.add("listed", text.split("|")[0] ?? "", state, why ?? "");
  }
}
