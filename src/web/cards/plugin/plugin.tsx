import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Seat } from "../../../server/api/plugin-card.ts";
import type { Obstacle, Standing } from "../../../server/api/plugin-status.ts";
import type { ViewerProps } from "../../shell/pane-content.tsx";
import { useHeld } from "../../state/held.ts";
import { usePage } from "../../state/page.ts";
import { paneKey } from "../../state/world.ts";
import { Blank } from "../../ui/blank.tsx";
import { useReported } from "../explorer/faults.tsx";
import { PluginFrame } from "./frame.tsx";

/** A card of any kind that is not built in. */
export function PluginCard({ at, pane, visible }: ViewerProps): VNode | null {
  const { link, screen } = usePage();
  const seat = { at, kind: pane.kind };
  const [latest, setLatest] = useState<Standing>();
  const [loads, setLoads] = useState(0);
  async function follow(signal: AbortSignal): Promise<void> {
    for await (const standing of link.stream("pluginCard.standing", seat, signal)) setLatest(standing);
  }
  const fault = useHeld(at.machine, true, follow, []);

  const shown = useRef<Standing | Obstacle | undefined>(undefined);
  const dirty = screen.troubles.value.get(paneKey(at))?.dirty;
  if (fault && !dirty) shown.current = { fault };
  // The pane clears its troubles at a new argument, so the page hears of one only after the pane has.
  else if (!dirty && latest?.place.arg === pane.arg) shown.current = latest;

  const standing = shown.current;
  if (!standing) return null;
  if ("fault" in standing) return <Hindered seat={seat} obstacle={standing} />;
  return (
    <PluginFrame
      key={`${loads} ${standing.address}`}
      {...standing}
      seat={seat}
      title={pane.title}
      visible={visible}
      afresh={() => setLoads((count) => count + 1)}
    />
  );
}

function Hindered({ seat, obstacle: { fault, untrusted } }: { seat: Seat; obstacle: Obstacle }): VNode {
  const { link, attempt } = usePage();
  useReported(seat.at, fault);
  if (untrusted === undefined) {
    return (
      <Blank title="This plugin cannot be shown">
        <p class="cause">{fault}</p>
      </Blank>
    );
  }
  // A key makes a click with no count, and a key can be meant for a terminal.
  const trust = ({ detail }: MouseEvent): void => {
    if (detail > 0) attempt(link.call("pluginCard.trust", { ...seat, folder: untrusted }));
  };
  return (
    <Blank title={`Trust the plugin ${seat.kind}?`}>
      <p>It can read and write your files, and run programs, on this computer and wherever its cards are.</p>
      <p class="cause">{untrusted}</p>
      <button type="button" class="button" onClick={trust}>
        Trust
      </button>
    </Blank>
  );
}
