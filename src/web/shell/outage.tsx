import type { VNode } from "preact";
import type { MachineView } from "../../server/api/world.ts";
import type { SessionRef } from "../../session/ref.ts";
import { useLink, useToasts, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { sessionTitle } from "./names.ts";

export const LINK_WORDS: Record<MachineView["state"], string> = {
  connected: "connected",
  connecting: "connecting",
  needs_login: "needs login",
  incompatible: "incompatible",
};

export function Retry({ machine }: { machine: MachineView }): VNode {
  const link = useLink();
  const { attempt } = useToasts();
  return (
    <Button
      aria-label={`Retry ${machine.name}`}
      onClick={() => attempt(link.call("machines.retry", { machine: machine.id }))}
    >
      Retry
    </Button>
  );
}

/** Says why the selected session shows no tab. */
export function NoTab({ session }: { session: SessionRef }): VNode {
  const machine = useWorld().machine(session.machine);
  if (!machine) {
    return (
      <EmptyState title="That machine has been removed">
        <p>Choose a session in the sidebar.</p>
      </EmptyState>
    );
  }
  if (machine.state !== "connected") return <NotConnected machine={machine} />;
  return (
    <EmptyState title={`${sessionTitle(session.session)} is not running`}>
      <p>Start it again on {machine.name}, and it shows in the sidebar.</p>
    </EmptyState>
  );
}

const ADVICE: Partial<Record<MachineView["state"], string>> = {
  connecting: "ovvi keeps trying, and this comes back by itself.",
  needs_login: "Make sure that ssh reaches it with no prompt, and then retry.",
  incompatible: "Put that right, and then retry.",
};

export function NotConnected({ machine }: { machine: MachineView }): VNode {
  return (
    <EmptyState title={`${machine.name} is not connected`}>
      {machine.reason && <p class="cause">{machine.reason}</p>}
      <p>{ADVICE[machine.state]}</p>
      <Retry machine={machine} />
    </EmptyState>
  );
}
