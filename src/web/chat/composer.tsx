import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { type AgentState, isAtRest } from "../../protocol/agent-state.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { PaneRef } from "../../session/ref.ts";
import { useDraft } from "../state/drafts.ts";
import { useBrowserState, useDrafts, useLink, useUploads } from "../state/parts.ts";
import { paneKey } from "../state/world.ts";
import { Button } from "../ui/button.tsx";
import { sendsText } from "../ui/keys.ts";
import { AttachButton } from "../upload/attach-button.tsx";
import { useFilesInText } from "../upload/use-files.ts";
import "./composer.css";

interface Props {
  at: PaneRef;
  agent: string;
  state?: AgentState;
  onSent(): void;
}

export function PromptComposer({ at, agent, state, onSent }: Props): VNode {
  const link = useLink();
  const drafts = useDrafts();
  const uploads = useUploads();
  const browserState = useBrowserState();
  const heading = { key: `prompt ${paneKey(at)}`, title: `Prompt for ${agent} in ${at.pane}` };
  const [draft, setDraft] = useDraft(heading);
  const box = useRef<HTMLTextAreaElement>(null);
  const place = { to: { at } };
  useFilesInText(place, box);
  const typed = useRef(draft);
  typed.current = draft;
  const [sending, setSending] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const ready = (isAtRest(state) || state === "working") && !sending;

  function write(text: string): void {
    typed.current = text;
    setDraft(text);
    setRefusal(undefined);
  }

  const refused = (error: unknown): void => setRefusal(messageOf(error));

  async function send(): Promise<void> {
    const text = typed.current;
    if (!ready || !text.trim() || uploads.holdsBack(place)) return;
    box.current?.focus();
    setSending(true);
    await link.call("chat.send", { at, text }).then(() => {
      // Text that was typed while the prompt was being sent stays in the box.
      write(typed.current.startsWith(text) ? typed.current.slice(text.length) : typed.current);
      onSent();
    }, refused);
    setSending(false);
  }

  function offer({ unsent }: { unsent?: string }): void {
    if (!unsent) return;
    if (typed.current === "") write(unsent);
    else {
      drafts.keep({ key: `${heading.key} ${Date.now()}`, title: `Stopped prompt for ${agent} in ${at.pane}` }, unsent);
      setRefusal("The prompt that you stopped is kept in the inbox.");
    }
  }

  function stop(): void {
    box.current?.focus();
    link.call("chat.stop", { at }).then(offer, refused);
  }

  function press(event: KeyboardEvent): void {
    if (!sendsText(event, browserState.phone.value)) return;
    event.preventDefault();
    void send();
  }

  return (
    <>
      {refusal && (
        <p class="refusal" role="alert">
          {refusal}
        </p>
      )}
      <div class="composer" data-steady>
        <div class="draft" data-text={draft}>
          <textarea
            ref={box}
            data-main-focus
            rows={1}
            aria-label="Prompt"
            placeholder={`Message ${agent}`}
            value={draft}
            onInput={({ currentTarget }) => write(currentTarget.value)}
            onKeyDown={press}
          />
        </div>
        <AttachButton place={place} />
        {state === "working" ? (
          <Button key="stop" onClick={stop}>
            Stop
          </Button>
        ) : (
          <Button primary disabled={!ready || !draft.trim()} onClick={send}>
            Send
          </Button>
        )}
      </div>
    </>
  );
}
