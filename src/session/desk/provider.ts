import { OvviError } from "../../protocol/errors.ts";
import { DESK, type PaneAddress } from "../../protocol/pane.ts";
import type { Target } from "../asker.ts";
import type { IncomingRequest, ProviderContext, SessionProvider } from "../provider.ts";
import type { Session } from "../session.ts";

/** Every machine has exactly one desk, so there is nothing to discover. */
export class DeskProvider implements SessionProvider {
  readonly paneExamples = ["desk:2"];

  constructor(private readonly context: ProviderContext) {}

  sessions(): Session[] {
    return [this.context.desk];
  }

  async findAsker({ ring, mustDeliver }: IncomingRequest): Promise<Target | undefined> {
    const { desk, servesDesk } = this.context;
    if (!ring || (ring.pane === undefined && !servesDesk)) return undefined;
    // The pane of a caller that left its request with us may have closed since.
    const pane = desk.knownPane(ring.pane ?? DESK) ?? (mustDeliver ? desk.knownPane(DESK) : undefined);
    return pane && { session: desk, pane };
  }

  parsePane(word: string): PaneAddress | undefined {
    return /^desk:\d+$/.test(word) ? { pane: word } : undefined;
  }

  async findPane(address: PaneAddress): Promise<Target> {
    const { desk } = this.context;
    const pane = desk.knownPane(address.pane);
    if (!pane) throw new OvviError("pane_not_found", `pane ${address.pane} is not on the desk`);
    return { session: desk, pane };
  }
}
