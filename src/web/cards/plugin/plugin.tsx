import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { PluginPane } from "../../../server/api/plugin-card.ts";
import type { PluginFault, PluginStatus } from "../../../server/api/plugin-status.ts";
import { useErrorReport } from "../../state/error-report.ts";
import { useLink, useScreen, useToasts } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { paneKey } from "../../state/world.ts";
import { ConsentButton } from "../../ui/consent-button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import type { PaneContentProps } from "../../ui/pane-props.ts";
import { PluginFrame } from "./frame.tsx";

/** A card of any kind that is not built in. */
export function PluginCard({ at, pane, visible }: PaneContentProps): VNode | null {
  const link = useLink();
  const screen = useScreen();
  const pluginPane = { at, kind: pane.kind };
  const [latest, setLatest] = useState<PluginStatus>();
  const [loads, setLoads] = useState(0);
  async function follow(signal: AbortSignal): Promise<void> {
    for await (const status of link.stream("pluginCard.status", pluginPane, signal)) setLatest(status);
  }
  const fault = useWhileConnected(at.machine, true, follow, []);

  const shown = useRef<PluginStatus | PluginFault | undefined>(undefined);
  const dirty = screen.problems.value.get(paneKey(at))?.dirty;
  if (fault && !dirty) shown.current = { fault };
  // The pane clears its problems when its argument changes, so the page gets a new argument only after the pane has it.
  else if (!dirty && latest?.location.arg === pane.arg) shown.current = latest;

  const status = shown.current;
  if (!status) return null;
  if ("fault" in status) return <PluginFaultView pluginPane={pluginPane} obstacle={status} />;
  return (
    <PluginFrame
      key={`${loads} ${status.address}`}
      {...status}
      pluginPane={pluginPane}
      title={pane.title}
      visible={visible}
      afresh={() => setLoads((count) => count + 1)}
    />
  );
}

function PluginFaultView({
  pluginPane,
  obstacle: { fault, untrusted },
}: {
  pluginPane: PluginPane;
  obstacle: PluginFault;
}): VNode {
  const link = useLink();
  const { attempt } = useToasts();
  useErrorReport(pluginPane.at, fault);
  if (untrusted === undefined) {
    return (
      <EmptyState title="This plugin cannot be shown">
        <p class="cause">{fault}</p>
      </EmptyState>
    );
  }
  const trust = (): void => attempt(link.call("pluginCard.trust", { ...pluginPane, folder: untrusted }));
  return (
    <EmptyState title={`Trust the plugin ${pluginPane.kind}?`}>
      <p>It can read and write your files, and run programs, on this computer and wherever its cards are.</p>
      <p class="cause">{untrusted}</p>
      <ConsentButton key={untrusted} label="Trust" onClick={trust} />
    </EmptyState>
  );
}
