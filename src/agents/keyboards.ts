import { pause } from "../async/abort.ts";
import { Semaphore } from "../async/semaphore.ts";
import type { AgentState } from "../protocol/agent-state.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import type { Session } from "../session/session.ts";
import type { Agent } from "./agent.ts";
import { withoutHints } from "./input-box.ts";
import { controlsOf } from "./launch.ts";
import type { Agents } from "./registry.ts";
import { loadAgent } from "./table.ts";
import { lastEntry } from "./watch.ts";

/** herdr resets the connection if a request is much larger than a megabyte. */
const MAX_PROMPT_LENGTH = 100_000;
const KEY_GAP_MS = 100;
/** herdr presses Enter 300 ms after the text. */
const ENTER_MS = 400;
/** How long an agent has to redraw its input box. */
const REDRAW_MS = 3000;
/** OpenCode empties its box only once it has made a session, which takes many seconds on a busy machine. */
const TAKING_MS = 20_000;

const HINDRANCES: Partial<Record<AgentState, string>> = {
  starting: "is still starting",
  ended: "is not running",
  working: "is working",
  needs_you: "needs you in its terminal",
};

/** Whether the intended agent still runs in the pane. */
type Check = (target: Target) => Promise<boolean>;

/** Types into agents' terminals, so that two senders never mix their keys in one pane. */
export class Keyboards {
  /** A lock for each pane, by session and then by pane id. */
  private readonly locks = new WeakMap<Session, Map<string, Semaphore>>();

  constructor(private readonly agents: Agents) {}

  sendPrompt(known: Target, text: string): Promise<void> {
    return this.sendPromptIf(this.hasChat, known, text);
  }

  /** If this throws before it has called `onTyping`, nothing has reached the agent. */
  async sendPromptIf(isMeant: Check, known: Target, text: string, onTyping?: () => void): Promise<void> {
    // An escape character could end the paste, and the rest would be read as keys.
    const prompt = text
      .replace(/\r\n?/g, "\n")
      .replace(/(?![\n\t])\p{Cc}/gu, "")
      .toWellFormed();
    if (prompt.trim() === "") throw new OvviError("bad_argument", "The prompt is empty.");
    if (prompt.length > MAX_PROMPT_LENGTH)
      throw new OvviError("bad_argument", "A prompt has at most 100,000 characters.");
    const refusal = (why: string): OvviError => new OvviError("busy", `The agent ${why}, so nothing was sent.`);
    await this.atKeyboard(known, isMeant, async (target, agent) => {
      const hindrance = HINDRANCES[await this.stateForKeys(target)];
      // A working agent is refused too, because a dialog may open before Enter is pressed.
      if (hindrance) throw refusal(hindrance);
      const typed = await boxText(target, agent, (typed) => typed !== undefined);
      if (typed === undefined) throw refusal("shows no input box in its terminal");
      if (typed) throw refusal("has unsent text in its terminal, which would be joined to this");
      onTyping?.();
      await controlsOf(target.session).prompt(target.pane.id, agent.openEnding.test(prompt) ? `${prompt} ` : prompt);
      await pause(ENTER_MS);
      if (await boxText(target, agent, (typed) => !typed, TAKING_MS))
        throw new OvviError("failed", "The agent has not taken the prompt, which waits in its terminal.");
    });
  }

  /**
   * Stops the turn, but only while the agent works: at other times the key would answer a dialog, or open one. If the
   * agent then puts the prompt back into its input box, the box is cleared and the prompt returned as `unsent`.
   */
  stopTurn(known: Target): Promise<{ unsent?: string }> {
    return this.atKeyboard(known, this.hasChat, async (target, agent) => {
      const press = (key: string): Promise<void> => controlsOf(target.session).press(target.pane.id, [key]);
      const { putsBack } = agent;
      const last = putsBack && (await boxText(target, agent)) === "" ? await lastEntry(target, this.agents) : undefined;
      if ((await this.stateForKeys(target)) !== "working") return {};
      for (const key of agent.stopKeys) {
        await press(key);
        // Two escapes sent together would be read as one sequence.
        await pause(KEY_GAP_MS);
      }
      if (!putsBack || last?.kind !== "prompt" || !last.text) return {};
      const typed = await boxText(target, agent, Boolean);
      if (!typed || !putsBack.shows(typed, last.text)) return {};
      await press(putsBack.clearKey);
      await boxText(target, agent, (typed) => !typed);
      return { unsent: last.text };
    });
  }

  /** A stray key can answer a dialog, so any sign of a dialog or a turn counts here, whatever the hooks say. */
  private async stateForKeys(target: Target): Promise<AgentState> {
    const { state, paused, shows } = await this.agents.look(target);
    if (shows === "dialog" || target.pane.status === "blocked") return "needs_you";
    return shows === "turn" ? "working" : paused ? "idle" : state;
  }

  /** Runs one job at a time for each pane. Reads the pane afresh, and throws if the intended agent has gone. */
  private async atKeyboard<Result>(
    { session, pane: { id } }: Target,
    isMeant: Check,
    job: (target: Target, agent: Agent) => Promise<Result>,
  ): Promise<Result> {
    const ofSession = this.locks.get(session) ?? new Map<string, Semaphore>();
    const lock = ofSession.get(id) ?? new Semaphore(1);
    this.locks.set(session, ofSession.set(id, lock));
    return lock.run(async () => {
      const pane = await session.readPane(id);
      const target = pane && { session, pane };
      const agent =
        target &&
        (await isMeant(target)) &&
        (await loadAgent(this.agents.programIn(target) ?? this.agents.chats.of(target)?.agent));
      if (!target || !agent) throw new OvviError("failed", "The agent has quit, so nothing was sent.");
      return job(target, agent);
    });
  }

  private readonly hasChat: Check = async (target) => {
    // Looking for the conversation ends a chat whose process has been replaced.
    await this.agents.conversation(target);
    return this.agents.chats.of(target) !== undefined;
  };
}

/** Returns the text in the agent's input box as soon as `wanted` accepts it, or else after `ms`. */
async function boxText(
  { session, pane }: Target,
  agent: Agent,
  wanted: (typed?: string) => boolean = () => true,
  ms = REDRAW_MS,
): Promise<string | undefined> {
  for (const end = Date.now() + ms; ; await pause(KEY_GAP_MS)) {
    const typed = agent.typed(withoutHints(await controlsOf(session).styledScreen(pane.id)));
    if (wanted(typed) || Date.now() > end) return typed;
  }
}
