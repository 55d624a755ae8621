import { isDeepStrictEqual } from "node:util";
import { Semaphore } from "../async/semaphore.ts";
import type { Machine } from "../machine/machine.ts";
import { MAX_NAME_LENGTH } from "../protocol/agent-name.ts";
import { brief } from "../protocol/text.ts";
import type { StoredTranscript } from "./agent.ts";
import { adapterNamed } from "./table.ts";
import type { AgentView } from "./view.ts";

const READ_MS = 10_000;
const AT_ONCE = 3;
/** How long a title stands while the state does. It can be in another file than the transcript, and is costly to find. */
const [WORKING_MS, RESTING_MS] = [15_000, 120_000];
/** The pause between two looks at the transcripts' sizes. */
const LOOK_MS = 2000;
/** While many agents are being read, windows hear of what has been found only this often. */
const TELL_MS = 500;

type Details = Pick<AgentView, "title" | "context">;

/** An agent, and the way to its transcript. */
export interface Readable {
  agent: AgentView;
  /** Text that changes with the agent's state. */
  stamp: string;
  conversation(): Promise<string | undefined>;
}

interface Known {
  details: Details;
  source?: { conversation: string; transcript: StoredTranscript; path?: string };
  size?: number | null;
  /** The agent's stamp, and the time, when its title was last read, and how often it was read before with that stamp. */
  titled?: { stamp: string; at: number; repeats: number };
  reading?: Promise<void>;
}

/** What each agent's transcript says of it: its title, and how full its context is. */
export class AgentDetails {
  private readonly known = new Map<string, Known>();
  private readonly machines = new WeakMap<Machine, { all: Semaphore; single: Semaphore; lookedAt: number }>();
  private untold?: ReturnType<typeof setTimeout>;

  constructor(private readonly changed: () => void) {}

  of(id: string): Details | undefined {
    return this.known.get(id)?.details;
  }

  keepOnly(ids: ReadonlySet<string>): void {
    for (const id of this.known.keys()) if (!ids.has(id)) this.known.delete(id);
  }

  /** Reads again each agent that is in a new state or whose transcript has grown, and now and then the rest. */
  async refresh(machine: Machine, agents: readonly Readable[]): Promise<void> {
    const grown = await this.grown(machine, agents);
    const due = agents.filter((one) => grown.has(one) || this.isTitleDue(one));
    const { all } = this.turnsOn(machine);
    await Promise.all(due.map((one) => all.run(() => this.read(machine, one, grown.has(one)))));
    // Another caller may have begun a read, which is then no longer due.
    await Promise.all(agents.map(({ agent }) => this.known.get(agent.id)?.reading));
    this.tell();
  }

  /** Brings one agent up to date, without waiting for the others. */
  async refreshOne(machine: Machine, one: Readable): Promise<void> {
    if (this.isTitleDue(one)) await this.turnsOn(machine).single.run(() => this.read(machine, one, false));
    await this.known.get(one.agent.id)?.reading;
    this.tell();
  }

  private turnsOn(machine: Machine): { all: Semaphore; single: Semaphore; lookedAt: number } {
    const fresh = { all: new Semaphore(AT_ONCE), single: new Semaphore(AT_ONCE), lookedAt: -Infinity };
    const turns = this.machines.get(machine) ?? fresh;
    this.machines.set(machine, turns);
    return turns;
  }

  private isTitleDue({ agent, stamp }: Readable): boolean {
    const { titled, source } = this.known.get(agent.id) ?? {};
    if (titled?.stamp !== stamp) return true;
    // An agent that was started with a prompt makes its transcript a moment later, in no new state if it has no hooks.
    const soon = source?.path ? Number.POSITIVE_INFINITY : LOOK_MS * 2 ** titled.repeats;
    return Date.now() - titled.at > Math.min(soon, agent.state === "working" ? WORKING_MS : RESTING_MS);
  }

  private async grown(machine: Machine, agents: readonly Readable[]): Promise<Set<Readable>> {
    const turns = this.turnsOn(machine);
    const located = agents.flatMap((one) => {
      const known = this.known.get(one.agent.id);
      return known?.source?.path ? { one, known, path: known.source.path } : [];
    });
    if (located.length === 0 || performance.now() - turns.lookedAt < LOOK_MS) return new Set();
    turns.lookedAt = performance.now();
    const sizes = await machine.agents.sizes({ paths: located.map(({ path }) => path) });
    return new Set(located.flatMap(({ one, known }, at) => (known.size === sizes[at] ? [] : one)));
  }

  /** Reads of one agent take turns, so that an older one never has the last word. A failed one changes nothing. */
  private read(machine: Machine, one: Readable, hasGrown: boolean): Promise<void> {
    const known = this.known.get(one.agent.id) ?? { details: {} };
    this.known.set(one.agent.id, known);
    known.reading = Promise.resolve(known.reading).then(async () => {
      // An agent at rest writes to its transcript when the person names the conversation in its terminal.
      const withTitle = this.isTitleDue(one) || (hasGrown && one.agent.state !== "working");
      const repeats = known.titled?.stamp === one.stamp ? known.titled.repeats + 1 : 0;
      if (withTitle) known.titled = { stamp: one.stamp, at: Date.now(), repeats };
      else if (!hasGrown) return;
      const details = await readDetails(machine, one, known, withTitle).catch(() => known.details);
      if (isDeepStrictEqual(details, known.details)) return;
      known.details = details;
      this.untold ??= setTimeout(() => this.tell(), TELL_MS);
    });
    return known.reading;
  }

  private tell(): void {
    if (this.untold === undefined) return;
    clearTimeout(this.untold);
    this.untold = undefined;
    this.changed();
  }
}

async function readDetails(machine: Machine, one: Readable, known: Known, withTitle: boolean): Promise<Details> {
  const [adapter, signal] = [adapterNamed(one.agent.program), AbortSignal.timeout(READ_MS)];
  const conversation = withTitle ? await one.conversation() : known.source?.conversation;
  if (!adapter || !conversation) {
    known.source = undefined;
    return {};
  }
  if (known.source?.conversation !== conversation)
    known.source = { conversation, transcript: (await adapter.agent()).transcript(machine, conversation) };
  const { source } = known;
  source.path ??= await source.transcript.locate(signal);
  const { path } = source;
  if (!path) return {};
  const [size] = await machine.agents.sizes({ paths: [path] });
  known.size = size;
  if (!size) return {};
  const [title, context] = await Promise.all([
    withTitle ? source.transcript.title(signal).then(titleFrom) : known.details.title,
    adapter.usage().then(({ usage }) => usage({ machine, path, size, conversation, signal })),
  ]);
  return { ...(title && { title }), ...(context && { context }) };
}

export function titleFrom(text: string | undefined): string | undefined {
  return (text && brief(text, MAX_NAME_LENGTH)) || undefined;
}
