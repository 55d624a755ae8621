import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const HOUR_MS = 3_600_000;

/** Shows when an item expires, as a countdown during the last hour. */
export function Deadline({ deadline }: { deadline: number }): VNode {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const date = new Date(deadline);
  const seconds = Math.max(0, Math.ceil((deadline - now) / 1000));
  const words =
    deadline - now > HOUR_MS
      ? `until ${date.toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit" })}`
      : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
  return (
    <time class="deadline" aria-live="off" dateTime={date.toISOString()}>
      {words}
    </time>
  );
}
