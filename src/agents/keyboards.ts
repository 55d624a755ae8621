import { pause } from "../async/abort.ts";
import { Semaphore } from "../async/semaphore.ts";
import { type AgentState, isAtRest, stateForPrompts } from "../protocol/agent-state.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import type { Session } from "../session/session.ts";
import { controlsOf } from "../session/session.ts";
import type { Agent } from "./agent.ts";
import { endsLike, withoutHints } from "./input-box.ts";
import type { Agents } from "./registry.ts";
import { loadAgent } from "./table.ts";
import { latestEntries } from "./watch.ts";

const KEY_GAP_MS = 100;
/** Enter waits this long, because an agent treats an Enter that arrives with a paste as part of the paste. */
const ENTER_MS = 300;
/** How long an agent has to redraw its input box. */
const REDRAW_MS = 3000;
const STEADY_MS = 2000;
/** No hook reports a stop, so for this long after one only the screen can say that a turn runs. */
const STOPPED_MS = 10_000;

const NO_BOX = "Its terminal shows no input box that takes text.";

/** Whether the intended agent still runs in the pane. */
type Check = (target: Target) => Promise<boolean>;

interface Typing {
  isMeant: Check;
  /** Runs once the agent is known to be idle, before its input box is read. */
  prepare(): Promise<void>;
  /** Runs just before the first key. No key is sent unless it returns true. */
  claim(): Promise<boolean>;
}

interface Keyboard {
  lock: Semaphore;
  stoppedAt?: number;
}

/** Types into agents' terminals, so that two senders never mix their keys in one pane. */
export class Keyboards {
  /** Each pane's keyboard, by session and then by pane id. */
  private readonly keyboards = new WeakMap<Session, Map<string, Keyboard>>();

  constructor(private readonly agents: Agents) {}

  /**
   * Types a prompt and Enter, if the agent is idle with an empty box. An `obstacle` takes the person to remove.
   * The prompt is only `pasted` if, before Enter, other keys have come or the agent's box has gone.
   */
  type(known: Target, text: string, typing: Typing): Promise<"typed" | "pasted" | { obstacle?: string }> {
    return this.atKeyboard(known, typing.isMeant, async (target, agent) => {
      if (!target || !agent) return { obstacle: "The agent is not in the foreground of its terminal." };
      const state = await this.stateForKeys(target);
      if (state === "needs_you")
        return { obstacle: "A dialog is open in its terminal. This follows once that is closed." };
      // A working agent gets no keys, because a dialog may open before Enter is pressed.
      if (!isAtRest(state)) return {};
      if (agent.showsBoxEarly && !this.agents.hookedIn(target) && !(await hasSteadyBox(target, agent)))
        return { obstacle: NO_BOX };
      await typing.prepare();
      const typed = await boxText(target, agent);
      if (typed === undefined) return { obstacle: NO_BOX };
      if (typed) return { obstacle: "Its terminal has unsent text. This follows once you send or clear that." };
      if (!(await typing.claim())) return {};
      const outcome = await enter(target, agent, text, typing.isMeant);
      const isRefused = outcome === "typed" && (await awaitRefusal(target, agent, text));
      return isRefused && (await typing.isMeant(target)) ? enter(target, agent, ` ${text}`, typing.isMeant) : outcome;
    });
  }

  /** Whether the terminal surely shows this agent. Returns undefined for a program whose hooks alone tell that. */
  async showsConversation({ session, pane }: Target, id: string): Promise<boolean | undefined> {
    const { program, conversation, process } = this.agents.hooked(id)?.record ?? {};
    const mayShowAnother = (await loadAgent(program))?.mayShowAnother;
    if (!mayShowAnother || !conversation || !process) return undefined;
    const { title } = (await session.readPane(pane.id)) ?? {};
    return !(await mayShowAnother(session.machine, { path: conversation, pid: process.pid, title }));
  }

  async hasText(target: Target, program: string): Promise<boolean> {
    const agent = await loadAgent(program);
    return Boolean(agent && (await boxText(target, agent)));
  }

  /**
   * Stops the turn, but only while the agent works: at other times the key would answer a dialog, or open one. If the
   * agent then puts the prompt back into its input box, the box is cleared and the prompt returned as `unsent`.
   */
  stopTurn(known: Target, id: string): Promise<{ unsent?: string }> {
    const isMeant: Check = async (target) => {
      // Looking for the conversation ends a chat whose process has been replaced.
      await this.agents.conversation(target);
      return this.agents.find(id)?.pane?.pane === target.pane.id;
    };
    return this.atKeyboard(known, isMeant, async (target, agent, keyboard) => {
      if (!target || !agent) throw new OvviError("failed", "The agent has quit.");
      if ((await this.showsConversation(target, id)) === false)
        throw new OvviError("failed", "Its terminal may show another conversation, so stop it there.");
      const press = (key: string): Promise<void> => controlsOf(target.session).press(target.pane.id, [key]);
      const { putsBack } = agent;
      const isEmpty = putsBack && (await boxText(target, agent)) === "";
      const last = isEmpty ? (await latestEntries(target, this.agents)).at(-1) : undefined;
      const justStopped = performance.now() - (keyboard.stoppedAt ?? Number.NEGATIVE_INFINITY) < STOPPED_MS;
      if ((await this.stateForKeys(target)) !== "working" || (justStopped && !(await showsTurn(target, agent))))
        return {};
      for (const key of agent.stopKeys(await controlsOf(target.session).screen(target.pane.id))) {
        if (typeof key === "string") await press(key);
        // Two escapes sent together would be read as one sequence.
        await pause(typeof key === "string" ? KEY_GAP_MS : key);
      }
      for (const end = Date.now() + REDRAW_MS; Date.now() < end && (await showsTurn(target, agent)); )
        await pause(KEY_GAP_MS);
      keyboard.stoppedAt = performance.now();
      if (!putsBack || last?.kind !== "prompt" || !last.text) return {};
      const typed = await boxText(target, agent, Boolean);
      if (!typed || !putsBack.shows(typed, last.text)) return {};
      await press(putsBack.clearKey);
      await boxText(target, agent, (typed) => !typed);
      this.agents.chats.takeBack(target, last.id);
      return { unsent: last.text };
    });
  }

  /** A stray key can answer a dialog, so any sign of a dialog or a turn counts here, whatever the hooks say. */
  private async stateForKeys(target: Target): Promise<AgentState> {
    const { shows, ...agent } = await this.agents.look(target);
    if (shows === "dialog" || target.pane.status === "blocked") return "needs_you";
    return shows === "turn" ? "working" : stateForPrompts(agent);
  }

  /** Runs one job at a time for each pane. The job gets the pane afresh, and no agent if the intended one has gone. */
  private async atKeyboard<Result>(
    { session, pane: { id } }: Target,
    isMeant: Check,
    job: (target: Target | undefined, agent: Agent | undefined, keyboard: Keyboard) => Promise<Result>,
  ): Promise<Result> {
    const ofSession = this.keyboards.get(session) ?? new Map<string, Keyboard>();
    const keyboard = ofSession.get(id) ?? { lock: new Semaphore(1) };
    this.keyboards.set(session, ofSession.set(id, keyboard));
    return keyboard.lock.run(async () => {
      const pane = await session.readPane(id);
      const target = pane && { session, pane };
      const agent = target && (await isMeant(target)) ? await loadAgent(this.agents.programIn(target)) : undefined;
      return job(target, agent, keyboard);
    });
  }
}

async function enter(target: Target, agent: Agent, text: string, isMeant: Check): Promise<"typed" | "pasted"> {
  const controls = controlsOf(target.session);
  const press = (key: string): Promise<void> => controls.press(target.pane.id, [key]);
  const word = text.trimEnd();
  const menu = /^\/\S*$/.test(word) ? agent.menu : undefined;
  // An empty box may not have drawn the paste yet, so it says nothing of a menu.
  const isAlone = (typed?: string): boolean => typed !== undefined && endsLike(typed, text) && !(menu && !typed);
  /** Returns the box's text, unless other keys have come or the agent has gone. */
  async function paste(pieces: string[]): Promise<string | undefined> {
    for (const piece of pieces) await controls.paste(target.pane.id, piece);
    await pause(ENTER_MS);
    const typed = await boxText(target, agent, isAlone);
    return isAlone(typed) && (await isMeant(target)) ? typed : undefined;
  }

  const closed = menu ? word : agent.openEnding.test(text) ? `${text} ` : text;
  const shown = await paste(agent.pastes?.(closed) ?? [closed]);
  if (shown === undefined) return "pasted";
  const screen = menu ? await controls.screen(target.pane.id) : "";
  const isMisread = menu?.offersAnother(screen, word);
  if (isMisread && menu?.clearKeys) {
    for (const key of menu.clearKeys(screen)) {
      await press(key);
      await pause(KEY_GAP_MS);
    }
    const isEmpty = (await boxText(target, agent, (typed) => typed === "")) === "";
    return isEmpty && (await isMeant(target)) ? enter(target, agent, ` ${text}`, isMeant) : "pasted";
  }
  if (isMisread && (await paste([" "])) === undefined) return "pasted";
  await press("enter");
  // OpenCode's menu is read as part of its box. If a command takes arguments, Enter on its row only closes the menu.
  const wasChosen = menu && !isMisread && shown.endsWith(`\n${word}`);
  if (wasChosen && (await boxText(target, agent, (typed) => typed !== shown)) === word && (await isMeant(target)))
    await press("enter");
  return "typed";
}

/** Whether the agent has dropped the text as an unknown command, and its box is empty again. */
async function awaitRefusal(target: Target, agent: Agent, text: string): Promise<boolean> {
  const word = /^\/[^\s/]*(?!\S)/.exec(text)?.[0];
  if (!word || !agent.hasRefused) return false;
  for (const end = Date.now() + REDRAW_MS; Date.now() < end; await pause(KEY_GAP_MS)) {
    const screen = await controlsOf(target.session).screen(target.pane.id);
    if (agent.works?.(screen) || agent.asks?.(screen)) return false;
    if (agent.hasRefused(screen, word) && (await boxText(target, agent)) === "") return true;
  }
  return false;
}

async function showsTurn({ session, pane }: Target, agent: Agent): Promise<boolean> {
  return agent.works?.(await controlsOf(session).screen(pane.id)) ?? false;
}

/** Whether the agent's input box shows now, and still does a while later. */
async function hasSteadyBox(target: Target, agent: Agent): Promise<boolean> {
  if ((await boxText(target, agent)) === undefined) return false;
  await pause(STEADY_MS);
  return (await boxText(target, agent)) !== undefined;
}

/** Returns the text in the agent's input box as soon as `wanted` accepts it, or else after a moment. */
async function boxText(
  { session, pane }: Target,
  agent: Agent,
  wanted: (typed?: string) => boolean = () => true,
): Promise<string | undefined> {
  for (const end = Date.now() + REDRAW_MS; ; await pause(KEY_GAP_MS)) {
    const typed = agent.typed(withoutHints(await controlsOf(session).styledScreen(pane.id)));
    if (wanted(typed) || Date.now() > end) return typed;
  }
}
