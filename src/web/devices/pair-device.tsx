import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DeviceInvitation, DeviceView } from "../../server/api/devices.ts";
import type { Scope } from "../../store/devices.ts";
import { useLink, useToasts } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { Segments } from "../ui/segments.tsx";
import { SCOPE_WORDS } from "./device-row.tsx";
import { QrCode } from "./qr-code.tsx";
import "./pair-device.css";

const POWERS: Record<Scope, string> = {
  answer: "It can read and answer what waits for you, and so allow an agent's commands.",
  full: "It can do all that this window can, and so type into every terminal.",
};

export function PairDevice({ devices }: { devices: DeviceView[] }): VNode {
  const link = useLink();
  const { attempt, toast } = useToasts();
  const [name, setName] = useState("Phone");
  const [scope, setScope] = useState<Scope>("answer");
  const [invitation, setInvitation] = useState<DeviceInvitation & { pairedBefore: string }>();
  const paired = devices.flatMap((each) => (each.name === name.trim() ? `${each.id} ${each.paired}` : [])).join();

  const heading = useRef<HTMLHeadingElement>(null);
  const hasBegun = useRef(false);
  // The form and the address replace each other, and the button that had the focus goes with them.
  useLayoutEffect(() => {
    hasBegun.current ||= invitation !== undefined;
    if (hasBegun.current && document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, [invitation]);

  function end(words: string): void {
    setInvitation(undefined);
    toast(words);
  }
  useEffect(() => {
    if (!invitation) return;
    const timer = setTimeout(() => end("The pairing address has expired."), invitation.lifetimeMs);
    return () => clearTimeout(timer);
  }, [invitation]);
  useEffect(() => {
    const known = invitation?.pairedBefore.split(",");
    if (known && paired.split(",").some((each) => each && !known.includes(each))) end(`${name} is paired.`);
  }, [paired]);

  function invite(event: Event): void {
    event.preventDefault();
    attempt(
      link.call("devices.invite", { name, scope }).then((made) => setInvitation({ ...made, pairedBefore: paired })),
    );
  }

  if (invitation) {
    const { url, reachable } = invitation;
    return (
      <section class="pairing" aria-label="Pairing address">
        <h3 tabIndex={-1} ref={heading}>
          Pair {name}
        </h3>
        {reachable ? (
          <QrCode text={url} />
        ) : (
          <p class="warning">
            A phone cannot reach this address. Put an https proxy in front of the window, and name it as{" "}
            <code>window.origin</code> in the config.
          </p>
        )}
        <input aria-label="Address" readOnly value={url} onFocus={(event) => event.currentTarget.select()} />
        <p>It pairs one browser, within 5 minutes.</p>
        <div class="actions">
          <Button onClick={() => attempt(navigator.clipboard.writeText(url).then(() => toast("Copied.")))}>
            Copy the address
          </Button>
          <Button onClick={() => setInvitation(undefined)}>Hide</Button>
        </div>
      </section>
    );
  }
  return (
    <form class="pairing" aria-label="A new device" onSubmit={invite}>
      <h3 tabIndex={-1} ref={heading}>
        A new device
      </h3>
      <input
        aria-label="The device's name"
        required
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <Segments label="Scope" choices={SCOPE_WORDS} value={scope} choose={setScope} />
      <p aria-live="polite">{POWERS[scope]}</p>
      <Button type="submit" primary>
        Pair a device
      </Button>
    </form>
  );
}
