import type { VNode } from "preact";
import type { OtherListener } from "../../attention/other-listeners.ts";
import { useWorld } from "../state/parts.ts";
import "./other-listeners.css";

export function OtherListenersButton(): VNode | null {
  const others = useWorld().otherListeners.value;
  if (others.length === 0) return null;
  const total = others.reduce((sum, { waiting }) => sum + waiting, 0);
  const where = others.length > 1 ? "other listeners" : others[0]?.name || "another listener";
  return (
    <>
      <button type="button" class="other-listeners-button" popovertarget="other-listeners">
        {total} waiting on <bdi>{where}</bdi>
      </button>
      <div id="other-listeners" popover="auto">
        {others.map((other) => (
          <HeldItems key={`${other.id} ${other.origin}`} other={other} />
        ))}
      </div>
    </>
  );
}

/** What a machine reports is not trusted, so each link shows the whole address that it opens. */
export function HeldItems({ other }: { other: OtherListener }): VNode {
  const { name, origin, waiting, held, machine, goneAt } = other;
  return (
    <div class="held-items">
      <p>
        The machine {machine} says that {waiting === 1 ? "1 request waits" : `${waiting} requests wait`} on{" "}
        <bdi>{name ? `the listener ${name}` : "another listener"}</bdi>.{" "}
        {goneAt ? (
          "That listener has gone to sleep or offline. Wake it to answer."
        ) : origin ? (
          <a href={origin} target="_blank" rel="noopener noreferrer">
            {origin}
          </a>
        ) : (
          <>
            Run <code>ovvi window</code> where that listener runs.
          </>
        )}
      </p>
      {held.map(({ key, title, source }) => (
        <p key={key}>
          <b>{title}</b> <span class="source">{source}</span>
        </p>
      ))}
    </div>
  );
}
