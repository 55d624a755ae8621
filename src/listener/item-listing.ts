import * as v from "valibot";
import { agentHeadline } from "../agents/announce.ts";
import type { HookLogs } from "../agents/hook-logs.ts";
import { agentIdOf, agentKey } from "../agents/identity.ts";
import type { HooksTable } from "../agents/progress.ts";
import { adapterNamed } from "../agents/table.ts";
import { Changes } from "../async/changes.ts";
import type { Decision } from "../attention/kinds/permission.ts";
import { PENDING_KINDS, type PendingItem } from "../attention/kinds/table.ts";
import { newItem } from "../attention/new-item.ts";
import { requestKey } from "../attention/subject.ts";
import { type ItemFile, ItemJson, type ItemNews, MAX_ITEMS } from "../machine/agents.ts";
import type { MachineClock } from "../machine/clock.ts";
import type { Slot } from "../machine/contract.ts";
import { asOvviError } from "../protocol/errors.ts";
import { isWithin, MAILBOXES } from "../protocol/paths.ts";
import { shorten } from "../protocol/text.ts";
import type { Asker } from "../session/asker.ts";
import type { Sessions } from "../session/sessions.ts";
import type { ListenerContext } from "./context.ts";
import { timingOf } from "./deadline.ts";
import type { OpenItems, Reply } from "./open-items.ts";
import { addContext } from "./permission-context.ts";

const MAX_NAME = 4096;

const HookPayload = v.object({
  program: v.string(),
  event: v.pipe(v.string(), v.parseJson()),
  home: v.optional(v.string()),
});

interface ListingContext {
  items: OpenItems;
  sessions: Sessions;
  logs: HookLogs;
  table: HooksTable;
  clock: MachineClock;
  listener: ListenerContext;
}

/** Keeps the listener's items in step with those that one machine lists, for as long as one connection lasts. */
export class ItemListing {
  /** The requests whose item is on the machine. */
  private readonly listed = new Map<string, ItemNews | "coming" | "shown">();
  /** Fires when an item that was coming has been shown or passed over. */
  readonly changes = new Changes();
  /** The requests whose item has gone since the last catching up. Before the first, any may have. */
  private gone?: Set<string>;

  constructor(private readonly context: ListingContext) {}

  read(news: ItemNews): void {
    // A machine is not trusted to keep to the limit.
    if (this.listed.size < MAX_ITEMS * MAILBOXES.length) this.listed.set(requestKey(news.item), news);
  }

  drop(slot: Slot): void {
    if (this.listed.delete(requestKey(slot))) this.gone?.add(requestKey(slot));
  }

  /** Resolves once all that has been read is shown. */
  async catchUp(): Promise<void> {
    const { items } = this.context;
    const missing = items.known().filter(({ request }) => !this.listed.has(requestKey(request)));
    for (const item of missing) if (this.gone?.has(requestKey(item.request)) ?? true) items.keep(item);
    this.gone = new Set();
    const fresh = [...this.listed.values()].filter((news) => typeof news !== "string");
    await Promise.all(
      fresh.map(async (news) => {
        const key = requestKey(news.item);
        this.listed.set(key, "coming");
        await this.adopt(news).catch((error: unknown) => items.refuse(news.item, asOvviError(error)));
        if (this.listed.get(key) === "coming") this.listed.set(key, "shown");
        this.changes.announce();
      }),
    );
  }

  /** Whether that request's item has been read, and is about to be shown. */
  isComing(key: string): boolean {
    return (this.listed.get(key) ?? "shown") !== "shown";
  }

  /** An item that this listener cannot read is left alone, because a later release may have written it. */
  private async adopt(news: ItemNews): Promise<void> {
    const parsed = v.safeParse(ItemJson, new TextDecoder().decode(news.file));
    if (!parsed.success) return;
    const file = parsed.output;
    if (file.kind === "permission") return this.adoptPermission(news, file);
    // A sandbox's other requests are checked by a listener first, which then writes the item outside the sandbox.
    if (news.writer === "sandbox" || (file.kind !== "question" && file.kind !== "review")) return;
    const { items, listener } = this.context;
    const { agents, reviews } = listener.services;
    const known = items.find(news.item);
    if (known) {
      items.follow(known);
      return known.agentId || known.taken ? undefined : this.findAgent(news, known);
    }
    const payload = v.safeParse(PENDING_KINDS[file.kind].payload, file.payload);
    if (!payload.success) return;
    const found = await this.findAsker(news);
    const asker = { ...found, agentId: agents.identify(found, !found.confined || file.vouched) };
    if (!this.listed.has(requestKey(news.item))) return;
    const item = this.itemOf(news, file, file.kind, payload.output, asker);
    if (item.kind === "review") item.payload = reviews.cards.adopt(item.payload, asker);
    if (this.show(news, item) && item.kind === "review") void reviews.adopted(item.payload, asker);
  }

  /** Gives an item that 0.2.0 stored the id of its agent, which that release did not record. */
  private async findAgent(news: ItemNews, { id, confined, detached, time }: PendingItem): Promise<void> {
    const { agents, pending } = this.context.listener.services;
    const agentId = agents.identify(await this.findAsker(news), !confined);
    const item = pending.get(id);
    // A detached item outlives its agent, so another may have taken the pane since.
    const wasThere = !detached || (agents.hooked(agentId)?.record.since ?? Infinity) <= Date.parse(time);
    if (item && agentId && wasThere) pending.amend({ ...item, agentId });
  }

  private async adoptPermission(news: ItemNews, file: ItemFile): Promise<void> {
    const { items, logs, table, sessions, listener } = this.context;
    const { agents } = listener.services;
    const payload = v.safeParse(HookPayload, file.payload);
    const hooks = payload.success ? table.get(payload.output.program) : undefined;
    if (!payload.success || !hooks?.decision) return;
    const { program, event: given, home } = payload.output;
    const event = hooks.read(given);
    if (!event?.permission || event.session.length > MAX_NAME) return;
    const key = agentKey(sessions.machine.id, news.item.mailbox === "sandbox", program, event.session);
    const cwd = shorten(event.cwd, MAX_NAME);
    const agentId = agentIdOf(key);
    const reply: Reply = (answer) => {
      const decided = answer as Decision;
      const stdout = hooks.decision?.(given, decided) ?? "";
      return { command: file.command, json: false, answer: { code: 0, stdout, stderr: decided.behavior } };
    };
    const known = items.find(news.item);
    if (known) return items.follow(known, reply);
    // A known agent's permission is shown in the same moment as its state.
    const placed = logs.askerOf(agentId) ?? (await this.findAsker(news));
    if (!this.listed.has(requestKey(news.item)) || agents.hooked(agentId)?.closed.includes(news.item.id)) return;
    const title = agentHeadline(hooks.title, "needs_you", cwd);
    const asker = { ...placed, cwd, agent: program, agentId };
    const folder = home && isWithin(cwd, home) ? `~${cwd.slice(home.length)}` : cwd;
    const asked = {
      ...event.permission,
      title,
      folder: event.folderUnsure ? undefined : folder,
      agent: key,
      call: news.item.id,
      hidesDialog: adapterNamed(program)?.offersApprovals,
    };
    const item = this.itemOf(news, file, "permission", asked, asker);
    if (this.show(news, item, reply))
      addContext(sessions.machine, listener.services.pending, { item, hooks, event: given, cwd, folder });
  }

  private show(news: ItemNews, item: PendingItem, reply?: Reply): boolean {
    const { items, listener } = this.context;
    if (items.find(news.item) || !listener.services.pending.adopt(item)) return false;
    items.follow(item, reply);
    return true;
  }

  private async findAsker({ item, ring, cwd }: ItemNews): Promise<Asker> {
    const { sessions, logs } = this.context;
    const [asker] = await Promise.all([sessions.locate(ring, item.mailbox === "sandbox"), logs.placed()]);
    return { ...asker, cwd };
  }

  private itemOf(
    news: ItemNews,
    file: ItemFile,
    kind: PendingItem["kind"],
    payload: unknown,
    asker: Asker,
  ): PendingItem {
    const posted = this.context.clock.ours(news.posted);
    const { longest: deadline, detached, late } = timingOf({ ring: news.ring, age: Date.now() - posted });
    const request = { ...news.item, command: file.command, json: file.json };
    const time = new Date(posted).toISOString();
    return newItem(kind, payload as never, { asker, request, time, deadline, detached, late });
  }
}
