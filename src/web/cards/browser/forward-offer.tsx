import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../protocol/errors.ts";
import type { MachineView } from "../../../server/api/world.ts";
import { useLink } from "../../state/parts.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { ConsentButton } from "../../ui/consent-button.tsx";
import "./forward-offer.css";

interface Props {
  machine: MachineView;
  /** The port of the card's page. It is absent if that port is forwarded already. */
  port?: number;
  /** Keeps the offer open after its port has been forwarded. */
  stay(): void;
  close(): void;
  /** Opens the page in a tab. It is absent until the page's port is forwarded. */
  openTab?(): void;
}

/** Offers to forward the page's port. The person can add the other ports that the page calls. */
export function ForwardOffer({ machine, port, stay, close, openTab }: Props): VNode {
  const link = useLink();
  const [typed, setTyped] = useState<string>();
  const [fault, setFault] = useState<string>();
  const [done, setDone] = useState(false);
  const text = typed ?? String(port ?? "");

  async function forward(event?: Event): Promise<void> {
    event?.preventDefault();
    const words = text.match(/[^\s,]+/g) ?? [];
    if (words.length === 0 || words.some((word) => !/^[1-9]\d*$/.test(word) || Number(word) > 65_535))
      return setFault("Give numbers from 1 to 65535, such as 3000 4000.");
    stay();
    try {
      await link.call("ports.open", { machine: machine.id, ports: words.map(Number) });
      setFault(undefined);
      setTyped(undefined);
      setDone(true);
    } catch (error) {
      setFault(`Not forwarded: ${messageOf(error)}.`);
    }
  }

  if (done && openTab) {
    return (
      <div class="forward-offer" role="status">
        <p>Forwarded. In a tab, the page has its real address.</p>
        <Button onClick={openTab}>Open in a tab</Button>
        <IconButton icon="close" label="Dismiss" onClick={close} />
      </div>
    );
  }
  return (
    <form class="forward-offer" onSubmit={forward}>
      {fault ? (
        <p role="alert">{fault}</p>
      ) : (
        <p>Does this page call other ports, or sign in? Make those ports of your localhost lead to {machine.name}.</p>
      )}
      <input
        aria-label="Ports to forward"
        placeholder="4000 8080"
        autocomplete="off"
        value={text}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <ConsentButton label="Forward" onClick={forward} />
      <IconButton icon="close" label="Dismiss" onClick={close} />
    </form>
  );
}
