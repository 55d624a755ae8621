import type { VNode } from "preact";
import { useRouter, useWorld } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { FullOnly } from "../ui/full-only.tsx";
import "./quick-replies.css";

/** Offers the person's usual last words. `choose` puts one into the box, where they can still change it. */
export function QuickReplies({ choose }: { choose(text: string): void }): VNode {
  const router = useRouter();
  return (
    <div class="quick-replies" role="toolbar" aria-label="Quick replies" data-steady>
      {useWorld().quickReplies.value.map((reply) => (
        <Button key={reply} title={reply} onClick={() => choose(reply)}>
          {reply}
        </Button>
      ))}
      <FullOnly>
        <IconButton icon="edit" label="Edit the quick replies" onClick={() => router.togglePanel("replies")} />
      </FullOnly>
    </div>
  );
}
