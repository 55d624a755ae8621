import type { VNode } from "preact";
import { ConsentButton } from "../ui/consent-button.tsx";
import { ClickRequest } from "./click-request.tsx";
import type { PendingProps } from "./props.ts";

export function ForwardItem({ item: { payload, source, machine }, answer }: PendingProps<"forward">): VNode {
  const { ports } = payload;
  const title = `Forward ${ports.length === 1 ? "a port" : `${ports.length} ports`} to ${machine}?`;
  const agree = <ConsentButton label="Forward" onClick={() => answer(true)} />;
  return (
    <ClickRequest title={title} source={source} agree={agree} cancel={() => answer(null)}>
      <div class="detail">
        <strong>{ports.map((port) => `localhost:${port}`).join(", ")}</strong> will lead to {machine}, for every program
        on the listener's computer, until you click Stop in the sidebar.
      </div>
    </ClickRequest>
  );
}
