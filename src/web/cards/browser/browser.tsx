import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { BrowserStatus } from "../../../cards/browser/status.ts";
import { useLink, useScreen, useToasts, useWorld } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import type { PaneContentProps } from "../../ui/pane-props.ts";
import { Preview } from "../explorer/preview.tsx";
import { useReopenings } from "../reopenings.ts";
import { ForwardOffer } from "./forward-offer.tsx";
import { PageFrame } from "./frame.tsx";
import { NoPage, openTab, UnresolvedName } from "./no-page.tsx";
import { Toolbar } from "./toolbar.tsx";
import "./browser.css";

export function Browser({ at, pane, visible }: PaneContentProps): VNode {
  const link = useLink();
  const world = useWorld();
  const screen = useScreen();
  const { attempt } = useToasts();
  const [status, setOutlook] = useState<BrowserStatus>();
  const [loads, setLoads] = useState(0);
  const [lost, setLost] = useState(false);
  const [offering, setOffering] = useState<boolean>();
  const framed = useRef(false);
  framed.current = status?.state === "framed";
  const fault = useWhileConnected(
    at.machine,
    visible,
    async (signal) => {
      let sought = framed.current;
      for await (const next of link.stream("browser.watch", { at, framed: framed.current }, signal)) {
        if (!sought && next.state !== "file" && next.echo) {
          sought = true;
          const found = await isReachable(next.echo);
          if (signal.aborted) return;
          setLost(!found);
        }
        setOutlook(next);
      }
    },
    [loads],
  );
  useEffect(() => screen.report(at, { error: fault }), [fault]);

  const machine = world.machine(at.machine);
  const web = fault || status?.state === "file" ? undefined : status;
  const { source, approved } = web ?? {};
  const real = machine?.remote ? web?.real : undefined;
  const listed = world.ports.value.find(({ machine, port }) => machine === at.machine && port === real?.port);
  const forwarded = listed?.state === "open";
  const tabAddress = forwarded ? real?.address : lost ? undefined : source;
  const offered = offering ?? !listed;
  const go = (address: string): void =>
    attempt(link.call("cards.open", { at, words: ["browser", address], how: "replace" }));
  function reload(): void {
    setOutlook(undefined);
    setLoads(loads + 1);
  }

  const reopenings = useReopenings(pane);
  useEffect(() => void (reopenings > 0 && reload()), [reopenings]);

  function contents(): ComponentChildren {
    if (fault) {
      return (
        <EmptyState title="This address cannot be shown">
          <p class="cause">{fault}</p>
        </EmptyState>
      );
    }
    if (!status) return <div class="loading" role="progressbar" aria-label="Loading" />;
    if (status.state === "file") {
      return (
        <Preview
          at={at}
          path={status.path}
          suffix={status.suffix}
          visible={visible}
          placeName={`${pane.iid} ${status.path}`}
        />
      );
    }
    if (lost && source) return <UnresolvedName address={status.address} source={source} machine={machine} />;
    if (status.state === "framed") {
      return (
        source && (
          <>
            <PageFrame source={source} title={pane.title} />
            {status.cookies && <CookieWarning source={tabAddress ?? source} />}
          </>
        )
      );
    }
    const approve = (origin: string): void => attempt(link.call("browser.approve", { at, origin }));
    const name = machine?.remote ? machine.name : "this computer";
    return <NoPage status={status} machine={name} tabAddress={tabAddress} approve={approve} go={go} />;
  }

  return (
    <div class="card browser">
      <Toolbar
        address={pane.arg}
        machine={web?.echo && machine?.remote ? machine.name : undefined}
        go={go}
        reload={reload}
        openTab={tabAddress ? () => openTab(tabAddress) : undefined}
        offer={real && (() => setOffering(!offered))}
        withdraw={approved ? () => attempt(link.call("browser.withdraw", { at, origin: approved })) : undefined}
      />
      {real && machine && offered && (
        <ForwardOffer
          machine={machine}
          port={forwarded ? undefined : real.port}
          stay={() => setOffering(true)}
          close={() => setOffering(false)}
          openTab={forwarded ? () => openTab(real.address) : undefined}
        />
      )}
      <div class="contents">{contents()}</div>
    </div>
  );
}

function isReachable(echo: string): Promise<boolean> {
  return fetch(echo, { mode: "no-cors" }).then(
    () => true,
    () => false,
  );
}

function CookieWarning({ source }: { source: string }): VNode | null {
  const [dismissed, setDismissed] = useState(false);
  return dismissed ? null : (
    <div class="cookies" role="status">
      <p>This page sets cookies, which browsers restrict in a frame. They work in a tab.</p>
      <Button onClick={() => openTab(source)}>Open in a tab</Button>
      <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(true)} />
    </div>
  );
}
