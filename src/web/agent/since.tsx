import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { duration } from "../../text/duration.ts";

const MINUTE_MS = 60_000;

/** Shows how long ago something began, and keeps that up to date. */
export function Since({ time }: { time: number | undefined }): VNode | null {
  const [ticks, setTicks] = useState(0);
  const age = Math.max(0, Date.now() - (time ?? 0));
  useEffect(() => {
    const timer = setTimeout(setTicks, MINUTE_MS - (age % MINUTE_MS), ticks + 1);
    return () => clearTimeout(timer);
  }, [time, ticks]);
  if (time === undefined) return null;
  return (
    <time class="since" dateTime={new Date(time).toISOString()}>
      {duration(age)}
    </time>
  );
}
