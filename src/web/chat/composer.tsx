import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../rpc/wording.ts";
import type { PaneRef } from "../../session/ref.ts";
import { usePage } from "../state/page.ts";
import { paneKey } from "../state/world.ts";
import type { State } from "./conversation.ts";

interface Props {
  at: PaneRef;
  agent: string;
  state?: State;
  onSent(): void;
}

/** Its draft is in the browser tab's storage, which outlasts this view and a reload. */
export function Composer({ at, agent, state, onSent }: Props): VNode {
  const { link } = usePage();
  const key = `ovvi draft ${paneKey(at)}`;
  const stored = (): string => sessionStorage.getItem(key) ?? "";
  const [draft, setDraft] = useState(stored);
  const [sending, setSending] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const ready = (state === "idle" || state === "working") && !sending;

  function write(text: string): void {
    setDraft(text);
    setRefusal(undefined);
    if (text) sessionStorage.setItem(key, text);
    else sessionStorage.removeItem(key);
  }

  const refused = (error: unknown): void => setRefusal(messageOf(error));

  async function send(text: string): Promise<void> {
    if (!ready || !text.trim()) return;
    setSending(true);
    await link.call("chat.send", { at, text }).then(() => {
      // What has been typed in the meantime stays.
      write(stored().startsWith(text) ? stored().slice(text.length) : stored());
      onSent();
    }, refused);
    setSending(false);
  }

  function press(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void send(stored());
  }

  return (
    <>
      {refusal && (
        <p class="refusal" role="alert">
          {refusal}
        </p>
      )}
      <div class="composer">
        <div class="draft" data-text={draft}>
          <textarea
            rows={1}
            aria-label="Prompt"
            placeholder={`Message ${agent}`}
            value={draft}
            onInput={({ currentTarget }) => write(currentTarget.value)}
            onKeyDown={press}
          />
        </div>
        {state === "working" ? (
          <button key="stop" type="button" class="button" onClick={() => link.call("chat.stop", { at }).catch(refused)}>
            Stop
          </button>
        ) : (
          <button type="button" class="button primary" disabled={!ready || !draft.trim()} onClick={() => send(draft)}>
            Send
          </button>
        )}
      </div>
    </>
  );
}
