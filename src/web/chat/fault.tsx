import type { VNode } from "preact";
import { Button } from "../ui/button.tsx";
import type { Conversation } from "./conversation.ts";

export function ReadFault({ fault, retry }: Pick<Conversation, "fault" | "retry">): VNode | null {
  if (!fault) return null;
  return (
    <div class="banner" role="alert">
      <p>This conversation cannot be read: {fault}</p>
      <Button onClick={retry}>Try again</Button>
    </div>
  );
}
