import type { VNode } from "preact";
import type { Conversation } from "./conversation.ts";

export function ReadFault({ fault, retry }: Pick<Conversation, "fault" | "retry">): VNode | null {
  if (!fault) return null;
  return (
    <div class="banner" role="alert">
      <p>This conversation cannot be read: {fault}</p>
      <button type="button" class="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}
