import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../../ui/button.tsx";
import "./toolbar.css";

interface Props {
  address: string;
  /** The name of the remote machine, if the address is on that machine's localhost. */
  machine?: string;
  go(address: string): void;
  reload(): void;
  openTab?(): void;
  withdraw?(): void;
  /** Shows or hides the offer to forward ports. */
  offer?(): void;
}

export function Toolbar({ address, machine, go, reload, openTab, withdraw, offer }: Props): VNode {
  const [draft, setDraft] = useState<string>();
  function submit(event: Event): void {
    event.preventDefault();
    const typed = (draft ?? address).trim();
    if (typed === "") return;
    if (withScheme(typed) === address) reload();
    else go(withScheme(typed));
  }
  return (
    <form class="toolbar" onSubmit={submit}>
      <IconButton icon="reload" label="Reload" onClick={reload} />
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
      {withdraw && <IconButton icon="approved" label="Withdraw approval" onClick={withdraw} />}
      {offer && <IconButton icon="switch" label="Forward ports" onClick={offer} />}
      <IconButton icon="tab" label="Open in a tab" onClick={() => openTab?.()} disabled={!openTab} />
    </form>
  );
}

/** Adds the scheme, if the person left it out. */
function withScheme(typed: string): string {
  if (/^(\/|[a-z][a-z\d+.-]*:(?!\d+([/?#]|$)))/i.test(typed)) return typed;
  const plain = /^(([^/?#]+\.)?localhost|[\d.]+|\[[\da-f:]+\])([:/?#]|$)/i.test(typed);
  return `${plain ? "http" : "https"}://${typed}`;
}
