import type { VNode } from "preact";
import { useLink, useToasts, useWorld } from "../state/parts.ts";
import { ConsentButton } from "../ui/consent-button.tsx";
import { OnlyAtListener } from "../ui/only-at-listener.tsx";
import { ClickRequest } from "./click-request.tsx";
import type { PendingProps } from "./props.ts";
import { useAttachment } from "./use-attachment.ts";

export function BrowseItem({ item: { id, payload, source, machine }, answer }: PendingProps<"browse">): VNode {
  const link = useLink();
  const world = useWorld();
  const { attempt } = useToasts();
  const address = useAttachment(id);
  const outOfReach = world.elsewhere.value && (payload.loopback || payload.ports.length > 0);

  async function open(address: string): Promise<void> {
    // The tab stays empty until the ports are forwarded, because until then another server could answer on them.
    const tab = window.open();
    if (!tab) throw new Error("The browser blocked the tab. Allow pop-ups for this page, or copy the address.");
    tab.opener = null;
    await link.call("ports.openOffered", { id }).catch((error: unknown) => {
      tab.close();
      throw error;
    });
    tab.location.replace(address);
    await answer("opened");
  }

  async function copy(address: string): Promise<void> {
    await navigator.clipboard.writeText(address);
    await link.call("ports.openOffered", { id });
    await answer("copied");
  }

  const button = (label: string, act: typeof open): VNode => (
    <ConsentButton
      label={label}
      plain={act === copy}
      disabled={!address || outOfReach}
      onClick={() => attempt(act(address ?? ""))}
    />
  );
  const agree = (
    <>
      {button("Copy address", copy)}
      {button("Open", open)}
    </>
  );
  return (
    <ClickRequest title="Open this in your browser?" source={source} agree={agree} cancel={() => answer(null)}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <pre class="detail" tabIndex={0}>
        <strong>{payload.site}</strong>
        {address?.slice(payload.site.length)}
      </pre>
      {outOfReach && <OnlyAtListener />}
      {!outOfReach && payload.ports.length > 0 && (
        <p>
          <strong>{payload.ports.map((port) => `localhost:${port}`).join(", ")}</strong> will lead to {machine} for 10
          minutes.
        </p>
      )}
    </ClickRequest>
  );
}
