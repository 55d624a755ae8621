import { PRESENCE_LIFETIME_MS } from "../../protocol/limits.ts";
import { OPEN_MARK } from "../../protocol/tokens.ts";
import { PROTOCOL } from "../../protocol/version.ts";
import type { HerdrWire } from "./wire.ts";

/** The tokens that tell every tool in a session that an ovvi follows it. A write that fails is made up by the next. */
export class Marks {
  private spaces = new Set<string>();
  private cleared = false;

  constructor(private readonly wire: HerdrWire) {}

  /** Marks those that are new. */
  async setSpaces(spaces: readonly string[]): Promise<void> {
    const fresh = spaces.filter((space) => !this.spaces.has(space));
    this.spaces = new Set(spaces);
    if (!this.cleared) await this.write(fresh, String(PROTOCOL));
  }

  async renew(): Promise<void> {
    if (!this.cleared) await this.write([...this.spaces], String(PROTOCOL));
  }

  async clear(): Promise<void> {
    this.cleared = true;
    await this.write([...this.spaces], null);
  }

  private async write(spaces: readonly string[], value: string | null): Promise<void> {
    const mark = { source: "ovvi", tokens: { [OPEN_MARK]: value }, ttl_ms: PRESENCE_LIFETIME_MS };
    await Promise.allSettled(
      spaces.map((space) => this.wire.call("workspace.report_metadata", { workspace_id: space, ...mark })),
    );
  }
}
