import type { VNode } from "preact";
import { useState } from "preact/hooks";

const GLYPHS = {
  reload: "M13 8a5 5 0 11-1.6-3.7M12 1.8v3H9",
  tab: "M7 3.5H3v9.5h9.5V9M9.5 2.5h4v4M13.5 2.5l-6 6",
  approved: "M8 2l5 1.8V8c0 3-2.2 5-5 6-2.8-1-5-3-5-6V3.8zM6 8l1.5 1.5L10 6.5",
};

interface Props {
  address: string;
  /** The machine whose localhost this is, if it is another computer. */
  machine?: string;
  go(address: string): void;
  reload(): void;
  openTab?(): void;
  withdraw?(): void;
}

export function Toolbar({ address, machine, go, reload, openTab, withdraw }: Props): VNode {
  const [draft, setDraft] = useState<string>();
  function submit(event: Event): void {
    event.preventDefault();
    const typed = (draft ?? address).trim();
    if (typed === "") return;
    if (completed(typed) === address) reload();
    else go(completed(typed));
  }
  return (
    <form class="toolbar" onSubmit={submit}>
      <Tool glyph="reload" label="Reload" onClick={reload} />
      <div class="address">
        {machine && <span class="whose">{machine}</span>}
        <input
          aria-label="Address"
          inputMode="url"
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          value={draft ?? address}
          onInput={({ currentTarget }) => setDraft(currentTarget.value)}
          onFocus={({ currentTarget }) => draft === undefined && currentTarget.select()}
          onKeyDown={({ key }) => key === "Escape" && setDraft(undefined)}
        />
      </div>
      {withdraw && <Tool glyph="approved" label="Withdraw approval" onClick={withdraw} />}
      <Tool glyph="tab" label="Open in a tab" onClick={openTab} />
    </form>
  );
}

/** People leave the scheme out. */
function completed(typed: string): string {
  if (/^(\/|[a-z][a-z\d+.-]*:(?!\d+([/?#]|$)))/i.test(typed)) return typed;
  const plain = /^(([^/?#]+\.)?localhost|[\d.]+|\[[\da-f:]+\])([:/?#]|$)/i.test(typed);
  return `${plain ? "http" : "https"}://${typed}`;
}

function Tool({ glyph, label, onClick }: { glyph: keyof typeof GLYPHS; label: string; onClick?(): void }): VNode {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick} disabled={!onClick}>
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d={GLYPHS[glyph]} />
      </svg>
    </button>
  );
}
