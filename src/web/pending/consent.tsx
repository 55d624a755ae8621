import type { VNode } from "preact";
import { ConsentButton } from "../ui/consent-button.tsx";
import { ClickRequest } from "./click-request.tsx";
import type { PendingProps } from "./props.ts";
import { Revealed } from "./revealed.tsx";

export function ConsentItem({ item: { payload, source }, answer }: PendingProps<"consent">): VNode {
  const agree = <ConsentButton label={payload.action} onClick={() => answer(true)} />;
  return (
    <ClickRequest title={payload.title} source={source} agree={agree} cancel={() => answer(null)}>
      <div class="detail">
        <Revealed text={payload.detail} />
      </div>
    </ClickRequest>
  );
}
