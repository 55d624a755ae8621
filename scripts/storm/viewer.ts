import { agentIdOf, agentKey } from "../../src/agents/identity.ts";
import type { ReachableAgent } from "../../src/agents/messages/views.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { type Listener, siteName } from "./world.ts";

export const GLANCE_MS = 40;

/** One listener's window, which connects again as a page does. */
export class Viewer {
  readonly name: string;
  private last?: PairedWindow;

  constructor(readonly listener: Listener) {
    this.name = listener.name;
  }

  get window(): PairedWindow | undefined {
    return this.last?.socket.readyState === WebSocket.OPEN ? this.last : undefined;
  }

  connected(): PairedWindow {
    if (this.window) return this.window;
    throw new Error("the window is not connected");
  }

  async keepOpen(signal: AbortSignal): Promise<void> {
    // Out of view, so that notifications go to the desktop, where they can be counted.
    const state = { visible: false, active: false };
    while (!signal.aborted) {
      const { window } = this;
      if (window) window.events.length = window.updates.length = 0;
      else this.last = await PairedWindow.connect(this.listener.pass, state).catch(() => undefined);
      await Bun.sleep(GLANCE_MS);
    }
    await this.last?.close();
  }

  /** The id that this listener has for the machine. */
  machine(site: string): string {
    return this.last?.world.machines.find(({ name }) => siteName(name) === site)?.id ?? "";
  }

  agent(site: string, session: string): ReachableAgent | undefined {
    const wanted = agentIdOf(agentKey(this.machine(site), false, "claude", session));
    return this.window?.world.agents.find(({ id }) => id === wanted);
  }

  /** Whether the window shows that machine, or every machine, as it is now. */
  sees(site?: string): boolean {
    const { machines, gaps = [] } = this.window?.world ?? {};
    const unseen = [
      ...gaps.map(({ machine }) => machine),
      ...(machines ?? []).flatMap(({ name, state }) => (state === "connected" ? [] : name)),
    ];
    return machines !== undefined && !unseen.some((name) => !site || siteName(name) === site);
  }
}

/** The person goes to either listener, but never to one that sleeps. */
export function viewerFor(viewers: readonly Viewer[], lot: number): Viewer {
  const awake = viewers.filter(({ listener }) => !listener.asleep);
  return awake[lot % awake.length] as Viewer;
}
