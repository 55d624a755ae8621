import * as v from "valibot";
import { fileTime } from "../../../client/clock.ts";
import { readPlainFile } from "../../../client/files.ts";
import { isThisHost, Posted } from "../../../client/posted.ts";
import { isRequestId } from "../../../protocol/id.ts";
import { agentsFolder, itemPath, MAILBOXES, type MailboxName } from "../../../protocol/paths.ts";
import { type AgentNews, BYTES_PER_LOOK, ItemJson, type ItemNews, MAX_ITEM_BYTES, MAX_ITEMS } from "../../agents.ts";
import type { Slot } from "../../contract.ts";
import type { Mailbox } from "../mailbox.ts";

/** A caller whose heartbeat is older than this must beat again before its item is shown. */
const STALE_BEAT_MS = 5000;

interface Known {
  slot: Slot;
  state: "unsure" | "open" | "abandoned" | "ignored";
}

/** Reports the open items that have come or gone since the last look. */
export class ItemReader {
  private readonly known = new Map<string, Known>();

  constructor(
    private readonly home: string,
    private readonly mailbox: Mailbox,
  ) {}

  /** Ends come first, because a review's next round takes over the card of the last. `timed` looks count heartbeats. */
  *news(names: Record<MailboxName, string[]>, timed: boolean): Generator<AgentNews> {
    const writers = new Map<string, MailboxName>();
    for (const writer of MAILBOXES)
      for (const id of names[writer].flatMap(itemIdOf).slice(0, MAX_ITEMS))
        if (!writers.has(id)) writers.set(id, writer);
    for (const [id, { slot, state }] of this.known) {
      if (writers.has(id)) continue;
      this.known.delete(id);
      this.mailbox.forgetBeats(slot);
      if (state === "open" || state === "abandoned") yield { itemGone: slot };
    }
    const [opened, room] = [[] as ItemNews[], { ...BYTES_PER_LOOK }];
    for (const [id, writer] of writers) {
      const known = this.known.get(id);
      if (known?.state === "ignored" || known?.state === "abandoned") continue;
      if (known && timed && !this.mailbox.isAwaited(known.slot)) {
        known.state = "abandoned";
        yield { abandoned: known.slot };
      } else if (known?.state !== "open" && room[writer] > 0) {
        const news = this.open(id, writer);
        room[writer] -= news[0]?.file.length ?? 0;
        opened.push(...news);
      }
    }
    yield* opened.sort((a, b) => a.posted - b.posted);
  }

  private open(id: string, writer: MailboxName): ItemNews[] {
    const news = this.read(id, writer);
    const slot = news?.item ?? { mailbox: writer, id };
    const request = new Posted(this.home, slot);
    const beat = request.stats("alive")?.mtimeMs;
    const isLive = request.stats("run") && (!beat || Math.abs(fileTime(this.home) - beat) < STALE_BEAT_MS);
    this.known.set(id, { slot, state: !news ? "ignored" : isLive ? "open" : "unsure" });
    return news && isLive ? [news] : [];
  }

  private read(id: string, writer: MailboxName): ItemNews | undefined {
    try {
      const file = readPlainFile(itemPath(agentsFolder(this.home, writer), id), MAX_ITEM_BYTES);
      const contents = v.parse(ItemJson, new TextDecoder().decode(file));
      if (writer === "sandbox" && contents.mailbox !== writer) return undefined;
      const item = { mailbox: contents.mailbox, id };
      const request = new Posted(this.home, item);
      const ring = contents.ring ?? request.ring() ?? {};
      const now = Date.now();
      const posted = Math.floor(now - Math.abs(fileTime(this.home, now) - (request.stats("run")?.mtimeMs ?? 0)));
      const cwd = request.fields("run")?.[2]?.slice(0, 4096) ?? "";
      return isThisHost(this.home, ring) ? { item, writer, file, ring, cwd, posted } : undefined;
    } catch {
      return undefined;
    }
  }
}

export function itemIdOf(fileName: string): string[] {
  const id = fileName.slice(0, -".item".length);
  return fileName.endsWith(".item") && isRequestId(id) ? [id] : [];
}
