import type { VNode } from "preact";
import { usePage } from "../state/page.ts";

/** A machine's word is not trusted, so the link shows the very address that it opens. */
export function OtherListeners(): VNode {
  const { world } = usePage();
  return (
    <div class="other-listeners" role="status">
      {world.otherListeners.value.map(({ id, name, origin, waiting, machine }) => (
        <p key={`${id} ${origin}`}>
          <strong>
            {waiting === 1 ? "1 request waits" : `${waiting} requests wait`} on{" "}
            {name ? <bdi>{name}</bdi> : "another listener"}
          </strong>
          <span>seen on {machine}</span>
          {origin ? (
            <a href={origin} target="_blank" rel="noopener noreferrer">
              {origin}
            </a>
          ) : (
            <span>
              Run <code>ovvi window</code> where that listener runs.
            </span>
          )}
        </p>
      ))}
    </div>
  );
}
