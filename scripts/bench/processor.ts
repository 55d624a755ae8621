import { readFileSync } from "node:fs";

const TICK_MS = 10;
/** Of `/proc/<pid>/stat`, counted from after the name: user and system time, then the same of ended children. */
const FIELDS = { alone: [11, 13], "with children": [11, 15] };

/** The percentage of a core that a process uses in the next `ms`. Linux only. */
export async function coreShare(pid: number, ms: number, whose: keyof typeof FIELDS): Promise<number> {
  function ticks(): number {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
    return fields.slice(...FIELDS[whose]).reduce((sum, field) => sum + Number(field), 0);
  }
  const before = ticks();
  await Bun.sleep(ms);
  return (((ticks() - before) * TICK_MS) / ms) * 100;
}
