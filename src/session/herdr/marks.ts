import { Semaphore } from "../../async/semaphore.ts";
import { PRESENCE_LIFETIME_MS } from "../../protocol/limits.ts";
import { OPEN_MARK, SHOWN_MARK } from "../../protocol/tokens.ts";
import { PROTOCOL } from "../../protocol/version.ts";
import type { Marks } from "../session.ts";
import type { HerdrWire } from "./wire.ts";

/** One token on a set of spaces or panes. The next renewal makes up for a write that fails. */
class TokenMark {
  private ids = new Set<string>();
  private cleared = false;
  /** A clear must not overtake the write that it undoes. */
  private readonly lock = new Semaphore(1);

  constructor(
    private readonly wire: HerdrWire,
    private readonly on: "workspace" | "pane",
    private readonly token: string,
    private readonly value: string,
  ) {}

  async set(ids: readonly string[]): Promise<void> {
    if (this.cleared) return;
    const [before, now] = [this.ids, new Set(ids)];
    this.ids = now;
    // A space leaves the set only by closing, so it needs no unmarking.
    await this.write(now.difference(before), this.on === "pane" ? before.difference(now) : []);
  }

  async renew(): Promise<void> {
    if (!this.cleared) await this.write(this.ids, []);
  }

  async clear(): Promise<void> {
    this.cleared = true;
    await this.write([], this.ids);
  }

  private async write(marked: Iterable<string>, unmarked: Iterable<string>): Promise<void> {
    const report = (id: string, value: string | null): Promise<unknown> => {
      const metadata = { source: "ovvi", tokens: { [this.token]: value }, ttl_ms: PRESENCE_LIFETIME_MS };
      return this.on === "pane"
        ? this.wire.call("pane.report_metadata", { pane_id: id, ...metadata })
        : this.wire.call("workspace.report_metadata", { workspace_id: id, ...metadata });
    };
    const [on, off] = [[...marked], [...unmarked]];
    if (on.length + off.length === 0) return;
    await this.lock.run(() =>
      Promise.allSettled([...on.map((id) => report(id, this.value)), ...off.map((id) => report(id, null))]),
    );
  }
}

/** In herdr, a mark is a token on a space or a pane. */
export class HerdrMarks implements Marks {
  private readonly open: TokenMark;
  private readonly shown: TokenMark;

  constructor(wire: HerdrWire, remote: boolean) {
    this.open = new TokenMark(wire, "workspace", OPEN_MARK, String(PROTOCOL));
    this.shown = new TokenMark(wire, "pane", SHOWN_MARK, remote ? "remote" : "1");
  }

  setOpen(spaces: readonly string[]): Promise<void> {
    return this.open.set(spaces);
  }

  setShown(panes: readonly string[]): Promise<void> {
    return this.shown.set(panes);
  }

  async renew(): Promise<void> {
    await Promise.all([this.shown.renew(), this.open.renew()]);
  }

  async clear(): Promise<void> {
    await Promise.all([this.shown.clear(), this.open.clear()]);
  }
}
