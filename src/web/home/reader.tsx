import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useBrowserState, useHome } from "../state/parts.ts";
import { type Row, rowIdentity } from "../state/rows.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { useModule } from "../ui/use-module.ts";
import { RowStatus } from "./row.tsx";
import { useWays } from "./ways.ts";
import { rowTitle } from "./words.ts";
import "./reader.css";

/** The chat of an agent whose pane shows its terminal, or that has no pane. */
export function Reader({ row }: { row: Row }): VNode {
  const home = useHome();
  const { visible } = useBrowserState();
  const frame = useRef<HTMLElement>(null);
  const module = useModule(true, () => import("../chat/agent-chat.tsx"));
  const { terminal } = useWays(row);
  useLayoutEffect(() => frame.current?.focus(), []);

  return (
    <section
      class="home reader sheet"
      aria-label={`Chat of ${rowTitle(row)}`}
      ref={frame}
      data-region
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && home.show(row)}
    >
      <header>
        <IconButton icon="back" label="Back to all agents" onClick={() => home.show(row)} />
        <h2>{rowTitle(row)}</h2>
        <RowStatus row={row} />
        <span class="id">{row.source}</span>
        {terminal && <Button onClick={terminal}>Terminal</Button>}
      </header>
      <div class="body">
        {module && row.agent && (
          <module.AgentChat
            of={{ agent: rowIdentity(row) }}
            machine={row.machine}
            agent={row.agent}
            visible={visible.value}
            toTerminal={terminal}
            toItems={row.items.length > 0 ? () => home.show(row) : undefined}
          />
        )}
      </div>
    </section>
  );
}
