import type { VNode } from "preact";
import type { WebStatus } from "../../../cards/browser/status.ts";
import type { MachineView } from "../../../server/api/world.ts";
import { Button } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { OnlyAtListener } from "../../ui/only-at-listener.tsx";

export function openTab(address: string): void {
  open(address, "_blank", "noopener,noreferrer");
}

function Action({ label, onClick }: { label: string; onClick(): void }): VNode {
  return (
    <Button primary onClick={onClick}>
      {label}
    </Button>
  );
}

interface Props {
  status: Exclude<WebStatus, { state: "framed" }>;
  machine: string;
  /** The address to open in a tab. */
  tabAddress?: string;
  approve(origin: string): void;
  go(address: string): void;
}

/** Says why the card shows no page, and what the person can do next. */
export function NoPage({ status, machine, tabAddress, approve, go }: Props): VNode {
  const { address } = status;
  const { host, origin } = new URL(address);
  const tab = tabAddress && <Action label="Open in a tab" onClick={() => openTab(tabAddress)} />;
  switch (status.state) {
    case "unapproved":
      return (
        <EmptyState title="Open this page?">
          <pre>{status.origin}</pre>
          <p>
            {status.origin !== origin && `${host} leads there. `}
            Nothing has been loaded from it. Once you approve it, cards from {machine} load it without asking.
          </p>
          <Action label="Approve and open" onClick={() => approve(status.origin)} />
        </EmptyState>
      );
    case "unframable":
      return (
        <EmptyState title={`${host} refuses to be framed`}>
          <p>It can be shown only in a tab of its own.</p>
          {tab}
        </EmptyState>
      );
    case "elsewhere":
      return (
        <EmptyState title={`${host} cannot be shown on this device`}>
          <OnlyAtListener />
        </EmptyState>
      );
    case "insecure":
      return (
        <EmptyState title={`${host} uses plain http`}>
          <p>A browser does not show such a page inside this https one.</p>
          {tab}
        </EmptyState>
      );
    case "silent":
      return (
        <EmptyState title={`Nothing is listening on ${host}`}>
          <p>The page appears as soon as the server starts.</p>
          <span class="status working">Waiting on {machine}</span>
        </EmptyState>
      );
    case "moved":
      return (
        <EmptyState title={`${host} leads to another server`}>
          <pre>{status.to}</pre>
          <Action label="Go there" onClick={() => go(status.to)} />
        </EmptyState>
      );
    case "unreachable":
      return (
        <EmptyState title={`${host} cannot be reached`}>
          <p class="cause">{status.cause}</p>
          {!status.echo && tab}
        </EmptyState>
      );
  }
}

/** Gives advice for a browser that resolves `localhost` but not its subdomains. */
export function UnresolvedName(props: { address: string; source: string; machine: MachineView | undefined }): VNode {
  const { address, source, machine } = props;
  return (
    <EmptyState title="This browser does not find *.localhost">
      <p>
        Chrome, Edge and Firefox do. For this one, add a line to <code>/etc/hosts</code> and reload:
      </p>
      <pre>127.0.0.1 {new URL(source).hostname}</pre>
      {machine?.remote === false && (
        <Action label={`Open ${new URL(address).host} in a tab`} onClick={() => openTab(address)} />
      )}
    </EmptyState>
  );
}
