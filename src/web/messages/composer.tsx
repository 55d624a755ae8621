import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ReachableAgent } from "../../agents/messages/views.ts";
import { agentTitle } from "../../protocol/agent-name.ts";
import { isAtRest } from "../../protocol/agent-state.ts";
import { messageOf } from "../../protocol/errors.ts";
import { MAX_MESSAGE_LENGTH, MAX_MESSAGES_PER_AGENT } from "../../protocol/message.ts";
import { CHANNEL_WORDS } from "../../protocol/message-state.ts";
import type { DraftHeading } from "../../store/drafts.ts";
import { useDraft } from "../state/drafts.ts";
import { useBrowserState, useDrafts, useLink, useOutgoing, useUploads, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { sendsText } from "../ui/keys.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { AttachButton } from "../upload/attach-button.tsx";
import { useFilesInText } from "../upload/use-files.ts";
import "./composer.css";

const ASKED_MS = 2000;

const QuickReplies = onDemand(async () => (await import("./quick-replies.tsx")).QuickReplies);

interface Props {
  /** It is absent while a pane has no agent. */
  agent?: ReachableAgent;
  heading: DraftHeading;
  /** The box is in a row of Home. */
  compact?: boolean;
  /** Offers Stop. */
  stops?: boolean;
  /** Offers the quick replies while the box is empty, once the agent has finished a turn in a repository. */
  offersReplies?: boolean;
}

/** The box in which the person writes to an agent. */
export function Composer({ agent, heading, compact, stops, offersReplies }: Props): VNode {
  const link = useLink();
  const drafts = useDrafts();
  const outgoing = useOutgoing();
  const uploads = useUploads();
  const browserState = useBrowserState();
  // A box belongs to a pane, so a draft notes the process that it was begun for.
  const [draft, setDraft, begunFor] = useDraft(heading);
  const box = useRef<HTMLTextAreaElement>(null);
  const place = { to: { agent: agent?.seat ?? agent?.id ?? "" } };
  useFilesInText(place, box);
  const typed = useRef(draft);
  typed.current = draft;
  const reached = useWorld().machine(agent?.machine ?? "")?.state;
  const isFull = (agent?.messages.length ?? 0) >= MAX_MESSAGES_PER_AGENT;
  /** A refusal is shown for as long as nothing has changed that could be its cause. */
  const causes = JSON.stringify([agent?.id, agent?.channel.kind, agent?.pane, isFull, link.state.value, reached]);
  const [refusal, setRefusal] = useState<{ why?: string; causes: string }>();
  const refuse = (why?: string): void => setRefusal({ why, causes });

  function write(text: string): void {
    typed.current = text;
    setDraft(text, (draft && begunFor) || agent?.run);
    setRefusal(undefined);
  }

  const back = outgoing.all.value.find((one) => one.back && one.box === heading.key);
  useLayoutEffect(() => {
    if (!back) return;
    // The stored draft may not have been read yet, and must not be overwritten.
    void drafts.read(heading.key).then(
      (stored) => {
        if (!box.current || !outgoing.all.peek().includes(back)) return;
        write([back.text, typed.current || stored?.text].filter(Boolean).join("\n\n"));
        refuse(back.back?.why);
        outgoing.remove(back.id);
        // The person has just asked for this text, with Edit or Stop.
        if (!back.back?.why && Date.now() - back.time < ASKED_MS) box.current.focus();
      },
      () => {},
    );
  }, [back, link.state.value]);

  function send(): void {
    const text = typed.current;
    if (!agent || !text.trim() || uploads.holdsBack(place)) return;
    box.current?.focus();
    if (begunFor && begunFor !== agent.run) {
      setDraft(text, agent.run ?? "");
      refuse(`You began this for an agent that has quit. Send it again if it is meant for ${agentTitle(agent)}.`);
      return;
    }
    try {
      if (text.length > MAX_MESSAGE_LENGTH) throw new Error("A message has at most 100,000 characters.");
      outgoing.send(agent, heading.key, text);
      write("");
    } catch (error) {
      refuse(messageOf(error));
    }
  }

  function fill(text: string): void {
    write(text);
    if (!browserState.phone.value) box.current?.focus();
  }

  function stop(): void {
    box.current?.focus();
    link.call("chat.stop", { agent: agent?.id ?? "" }).then(
      ({ unsent }) => unsent && outgoing.giveBack(heading.key, unsent),
      (error: unknown) => refuse(messageOf(error)),
    );
  }

  function press(event: KeyboardEvent): void {
    if (!sendsText(event, browserState.phone.value)) return;
    event.preventDefault();
    send();
  }

  const why = refusal?.causes === causes ? refusal.why : undefined;
  const { program = "the agent", channel } = agent ?? {};
  const hasFinished = agent?.repository && agent.title && isAtRest(agent.state) && channel?.kind !== "none";
  return (
    <div class={compact ? "message-box compact" : "message-box"} data-takes-files={compact || undefined}>
      {why && (
        <p class="refusal" role="alert">
          {why}
        </p>
      )}
      {offersReplies && draft === "" && hasFinished && <QuickReplies choose={fill} />}
      <div class="composer" data-steady>
        <div class="draft" data-text={draft}>
          <textarea
            ref={box}
            data-main-focus={!compact || undefined}
            rows={1}
            aria-label={compact ? `Reply to ${program}` : "Prompt"}
            placeholder={channel?.kind === "none" ? `${program} ${CHANNEL_WORDS.none}` : `Message ${program}`}
            value={draft}
            onInput={({ currentTarget }) => write(currentTarget.value)}
            onKeyDown={press}
          />
        </div>
        <AttachButton place={place} />
        {stops && (
          <Button key="stop" onClick={stop}>
            Stop
          </Button>
        )}
        {(!compact || draft !== "") && (
          <Button key="send" primary disabled={!agent || !draft.trim()} onClick={send}>
            Send
          </Button>
        )}
      </div>
      {channel && agent?.state !== "ended" && draft !== "" && !(channel.advice && why?.includes(channel.advice)) && (
        <p class="channel">
          {program} {CHANNEL_WORDS[channel.kind]}. {channel.advice}
        </p>
      )}
    </div>
  );
}
