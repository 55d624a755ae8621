import type { VNode } from "preact";
import { MAX_QUICK_REPLIES, MAX_QUICK_REPLY_LENGTH } from "../../protocol/message.ts";
import { useDraft } from "../state/drafts.ts";
import { useLink, useRouter, useToasts, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { Drawer } from "../ui/drawer.tsx";
import "./form.css";

export function RepliesPanel(): VNode {
  const link = useLink();
  const router = useRouter();
  const { attempt } = useToasts();
  const saved = useWorld().quickReplies.value.join("\n");
  // An empty draft is none, so the meta tells an emptied box from an untouched one.
  const [draft, setDraft, edited] = useDraft({ key: "quick replies", title: "Quick replies" });
  const text = edited ? draft : saved;
  const replies = [...new Set(text.split("\n").flatMap((line) => line.trim() || []))];
  const fits = replies.length <= MAX_QUICK_REPLIES && replies.every(({ length }) => length <= MAX_QUICK_REPLY_LENGTH);
  async function save(): Promise<void> {
    await link.call("tasks.setQuickReplies", { replies });
    setDraft("");
    router.closePanel();
  }
  return (
    <Drawer title="Quick replies" closeLabel="Close the quick replies">
      <div class="task-panel">
        <label class="field">
          One on each line. They are offered when an agent has finished, and under “Approve and…” in a review.
          <textarea rows={8} value={text} onInput={({ currentTarget }) => setDraft(currentTarget.value, "edited")} />
        </label>
        {!fits && (
          <p class="trouble" role="alert">
            There can be {MAX_QUICK_REPLIES}, each of at most {MAX_QUICK_REPLY_LENGTH} characters.
          </p>
        )}
        <div class="actions">
          <Button primary disabled={!fits} onClick={() => attempt(save())}>
            Save
          </Button>
        </div>
      </div>
    </Drawer>
  );
}
