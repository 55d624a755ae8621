import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { agentTitle, MAX_NAME_LENGTH } from "../../protocol/agent-name.ts";
import { useLink, useToasts } from "../state/parts.ts";
import type { Row } from "../state/rows.ts";
import { IconButton } from "../ui/button.tsx";
import { isComposing } from "../ui/keys.ts";
import { AgentFacts } from "./facts.tsx";
import { RowStanding } from "./row-status.tsx";
import "./heading.css";

interface Props {
  row: Row;
  renaming?: boolean;
  setRenaming?(renaming: boolean): void;
}

/** Names the agent in the window's bar, and lets the person rename it. */
export function AgentHeading({ row, renaming, setRenaming }: Props): VNode {
  const button = useRef<HTMLDivElement>(null);
  function end(byKey: boolean): void {
    setRenaming?.(false);
    if (byKey) requestAnimationFrame(() => button.current?.querySelector("button")?.focus());
  }
  return (
    <div class="agent-heading" ref={button}>
      {renaming ? <NameBox row={row} end={end} /> : <h1 title={row.title}>{row.title}</h1>}
      {setRenaming && !renaming && !row.gone && (
        <IconButton icon="edit" label="Rename" onClick={() => setRenaming(true)} />
      )}
      <RowStanding row={row} />
      {row.agent && <AgentFacts agent={row.agent} />}
    </div>
  );
}

function NameBox({ row, end }: { row: Row; end(byKey: boolean): void }): VNode {
  const link = useLink();
  const { attempt } = useToasts();
  const box = useRef<HTMLInputElement>(null);
  const before = useRef(row.agent ? agentTitle(row.agent) : "").current;
  const ended = useRef(false);
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.select();
  }, []);

  function finish(keep: boolean, byKey: boolean): void {
    const title = box.current?.value.trim() ?? before;
    if (ended.current) return;
    ended.current = true;
    if (keep && title !== before) attempt(link.call("agents.rename", { id: row.key, title }));
    end(byKey);
  }
  function press(event: KeyboardEvent): void {
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    finish(event.key === "Enter", true);
  }
  return (
    <input
      ref={box}
      aria-label="The agent's name"
      placeholder="Leave empty for the agent's own title"
      maxLength={MAX_NAME_LENGTH}
      defaultValue={before}
      enterKeyHint="done"
      onKeyDown={press}
      onBlur={() => document.hasFocus() && finish(true, false)}
    />
  );
}
