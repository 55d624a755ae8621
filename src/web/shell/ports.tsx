import type { VNode } from "preact";
import type { ForwardedPort } from "../../forward/forwarded-ports.ts";
import { useLink, useToasts, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import "./ports.css";

/** A machine's forwards, in the sidebar. */
export function PortList({ machine }: { machine: string }): VNode {
  const ports = useWorld().ports.value.filter((port) => port.machine === machine);
  return (
    <ul class="ports" aria-label="Forwarded ports">
      {ports.map((port) => (
        <PortRow key={port.port} {...port} />
      ))}
    </ul>
  );
}

function PortRow({ machine, port, state, reason, until }: ForwardedPort): VNode {
  const link = useLink();
  const world = useWorld();
  const { attempt } = useToasts();
  const address = `localhost:${port}`;
  const elsewhere = world.elsewhere.value;
  const stop = state === "stopped" ? "Forget" : "Stop";
  return (
    <li class={state}>
      <div class="row">
        <Icon name="switch" />
        {state === "open" && !elsewhere ? (
          <a class="name" href={`http://${address}`} target="_blank" rel="noreferrer" title="Open in a tab">
            {address}
          </a>
        ) : (
          <span class="name">{address}</span>
        )}
        <Button
          aria-label={`${stop} port ${port}`}
          // The second click of a double click is ignored, because it would land on the next row.
          onClick={({ detail }) => detail < 2 && attempt(link.call("ports.stop", { machine, port }))}
        >
          {stop}
        </Button>
      </div>
      {state === "open" && elsewhere && <p>Opens only on the listener's computer</p>}
      {until && <p>Until {new Date(until).toLocaleTimeString([], { timeStyle: "short" })}</p>}
      {state === "stopped" && <p>Stopped, and still approved</p>}
      {state === "blocked" && (
        <p>
          Not forwarded: {reason}
          <Button onClick={() => attempt(link.call("ports.open", { machine, ports: [port] }))}>Retry</Button>
        </p>
      )}
    </li>
  );
}
