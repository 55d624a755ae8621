import type { VNode } from "preact";
import { ClickRequest } from "./click-request.tsx";
import type { PendingProps } from "./props.ts";

export function PermissionItem({ item: { payload, source }, answer }: PendingProps<"permission">): VNode {
  const agree = (
    <button
      type="button"
      class="button primary"
      disabled={payload.tooLarge}
      onClick={() => answer({ behavior: "allow" })}
    >
      Allow
    </button>
  );
  return (
    <ClickRequest title={payload.title} source={source} agree={agree} cancel={() => answer(null)}>
      <div class="detail">{payload.command ?? payload.input ?? payload.summary}</div>
    </ClickRequest>
  );
}
