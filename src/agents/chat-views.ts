import { pause } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import type { Target } from "../session/asker.ts";
import { agentIn } from "../session/program-name.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { AgentRecord } from "../store/agents.ts";
import type { ChatRecord, ChatRecords, ChatView } from "../store/chats.ts";
import { runsLaunchScript } from "./launch-script.ts";
import { loadAgent } from "./table.ts";

/** How long an agent has to show up in the pane that was made for it, and the pause between two looks for it. */
const [STARTING_MS, LOOK_MS] = [60_000, 10_000];
/** A multiplexer that knows an agent has named it after this long. */
const NAMING_MS = 2000;

function chatKey({ session, pane }: Target): string {
  return `${session.machine.id} ${pane.terminal}`;
}

/** The agents that were launched, or given the chat view. That is a sighting too, which ends with the agent's process. */
export class ChatViews {
  readonly changes = new Changes();
  private readonly chats = new Map<string, ChatRecord>();
  /** Chats whose agent has appeared in its pane. */
  private readonly begun = new WeakSet<ChatRecord>();
  private readonly held = new WeakSet<ChatRecord>();
  /** Chats whose agent runs in a pane for which the multiplexer names none. */
  private readonly unnamed = new WeakSet<ChatRecord>();
  private readonly awaited = new WeakSet<ChatRecord>();
  /** For each terminal, the conversation that herdr still reported after its agent had exited. */
  private leftovers = new Map<string, string>();
  /** For each terminal, the prompt that Stop took back. Its transcript keeps that entry until the next prompt. */
  private readonly takenBack = new Map<string, string>();

  constructor(
    private readonly records: ChatRecords,
    private readonly sessionIndex: SessionIndex,
    private readonly programIn: (target: Target) => string | undefined,
    private readonly signal: AbortSignal,
  ) {
    for (const record of records.all()) this.chats.set(`${record.machine} ${record.terminal}`, record);
    sessionIndex.changes.listen(() => this.review(), signal);
  }

  of(target: Target): ChatRecord | undefined {
    const chat = this.chats.get(chatKey(target));
    const program = chat && this.programIn(target);
    if (!chat || chat.agent === program) return chat;
    const isInTime = this.held.has(chat) || Date.now() - chat.since < STARTING_MS;
    const starting = !this.begun.has(chat) && chat.process === null && isInTime;
    return starting && program === undefined ? chat : undefined;
  }

  /** A launch that `isHeld` stays listed for as long as its agent has not appeared. */
  begin(target: Target, agent: string, pin?: string, { isHeld = false, since = Date.now() } = {}): void {
    const { session, pane } = target;
    const where = { machine: session.machine.id, session: session.name, terminal: pane.terminal ?? "" };
    const chat: ChatRecord = { ...where, agent, pin: pin ?? null, view: "chat", process: null, since };
    if (isHeld) this.held.add(chat);
    this.save(target, chat);
    this.review();
  }

  /** Returns the agent that `lookForUnnamed` last found in the pane. */
  unnamedIn(target: Target): string | undefined {
    const chat = this.chats.get(chatKey(target));
    return chat && this.unnamed.has(chat) ? chat.agent : undefined;
  }

  /** Looks for a launched agent among the pane's processes. herdr does not know a script that a recent Node runs. */
  async lookForUnnamed(target: Target): Promise<void> {
    const chat = this.of(target);
    if (!chat || Date.now() - chat.since < NAMING_MS) return;
    const foreground = target.pane.agent ? undefined : await target.session.controls?.foreground(target.pane.id);
    const runs = foreground !== undefined && agentIn(foreground) === chat.agent;
    if (runs === this.unnamed.has(chat)) return;
    if (runs) this.unnamed.add(chat);
    else this.unnamed.delete(chat);
    this.review();
    this.changes.announce();
  }

  isHeld(chat: ChatRecord | undefined): boolean {
    return chat !== undefined && this.held.has(chat);
  }

  setView(target: Target, view: ChatView): void {
    const chat = this.of(target);
    if (chat) this.save(target, Object.assign(chat, { view }));
  }

  takeBack(target: Target, entry: string): void {
    this.takenBack.set(chatKey(target), entry);
    this.changes.announce();
  }

  takenBackIn(target: Target): string | undefined {
    return this.takenBack.get(chatKey(target));
  }

  /** Returns the conversation of the pane's current agent, never an earlier agent's, or undefined if unknown. */
  async conversation(target: Target, program: string | undefined, hooked?: AgentRecord): Promise<string | undefined> {
    const { session, pane } = target;
    const agent = await loadAgent(program);
    const foreground = agent && (await session.controls?.foreground(pane.id));
    if (!agent || !foreground) return undefined;
    const chat = this.of(target);
    const reported = pane.conversation?.agent === agent.name ? pane.conversation.value : undefined;
    if (chat && chat.process === null) this.save(target, Object.assign(chat, { process: foreground.group ?? null }));
    else if (chat && foreground.group !== undefined && chat.process !== foreground.group) {
      // Another process has started in the pane since the last check.
      this.end(chatKey(target), chat);
      return undefined;
    }
    const pin = chat?.pin ?? undefined;
    // The record can outlast its agent for a moment. A wrapper can hide both the program and its process.
    const isHooked = !pane.agent || foreground.processes.some(({ pid }) => pid === (hooked?.process?.pid ?? pid));
    if (hooked?.conversation && isHooked && !(pin && agent.switchesSilently)) return hooked.conversation;
    const resumed = foreground.processes.some(({ argv }) => argv.some((word) => reported && word.includes(reported)));
    if (reported && (resumed || this.leftovers.get(chatKey(target)) !== reported)) return reported;
    return agent.discover ? agent.discover(session.machine, foreground, pin) : pin;
  }

  private review(): void {
    const targets = new Map(this.sessionIndex.panes().map((target) => [chatKey(target), target]));
    const leftovers = new Map<string, string>();
    for (const [key, { pane }] of targets) {
      const named = pane.conversation;
      if (named && (named.agent !== pane.agent || this.leftovers.get(key) === named.value))
        leftovers.set(key, named.value);
    }
    this.leftovers = leftovers;
    for (const key of this.takenBack.keys()) if (!targets.has(key)) this.takenBack.delete(key);
    for (const [key, chat] of this.chats) {
      const target = targets.get(key);
      if (target && this.programIn(target) === chat.agent) this.begun.add(chat);
      else if (target ? !this.of(target) : this.sessionIndex.session(chat)) this.end(key, chat);
      else if (target && !this.awaited.has(chat)) void this.awaitAgent(target, chat);
    }
  }

  /** No session reports an agent that never started, and tmux is not read at all while no window is open. */
  private async awaitAgent(target: Target, chat: ChatRecord): Promise<void> {
    const { session, pane } = target;
    const isAwaited = (): boolean => this.chats.get(chatKey(target)) === chat && !this.begun.has(chat);
    this.awaited.add(chat);
    try {
      while (isAwaited() && (await pause(LOOK_MS, this.signal))) {
        const foreground = await session.controls?.foreground(pane.id);
        // A project's setup command can take any time.
        if (foreground && runsLaunchScript(foreground) && isAwaited())
          this.save(target, Object.assign(chat, { since: Date.now() }));
        await this.lookForUnnamed({ session, pane: (await session.readPane(pane.id)) ?? pane });
        if (!this.signal.aborted) this.review();
      }
    } catch {
      // The pane has closed or its link is cut, and its session will say so.
    }
    this.awaited.delete(chat);
  }

  private save(target: Target, chat: ChatRecord): void {
    this.records.put(chat);
    this.chats.set(chatKey(target), chat);
    this.changes.announce();
  }

  private end(key: string, chat: ChatRecord): void {
    this.records.remove(chat);
    this.chats.delete(key);
    this.changes.announce();
  }
}
