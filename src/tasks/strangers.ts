import type { Agent } from "../agents/agent.ts";
import { lookUp } from "../agents/look-up.ts";
import type { Conversation } from "../machine/conversations.ts";
import type { Machine } from "../machine/machine.ts";
import { agentIn } from "../session/program-name.ts";

/** The time comes first, so that a slow `ps` makes a process seem older, which is the safe side. */
const PROCESSES = 'date +%s && ps -ww -U "$(id -u)" -o pid= -o pgid= -o etime= -o args=';
/** `ps` gives whole seconds. */
const ROUNDING_MS = 1000;
/** Prints each of the given processes whose working folder is `$0`. */
const IN_FOLDER = `for pid; do
  folder=/proc/$pid/cwd
  [ -d /proc/self ] || folder=$(PATH=$PATH:/usr/sbin lsof -a -d cwd -Fn -p "$pid" | sed -n 's/^n//p')
  [ "$folder" -ef "$0" ] && echo "$pid"
done`;

/**
 * Finds a process of the conversation's program that may have it open, because it names its id or runs in its folder.
 * `known` has a process of each agent whose conversation ovvi knows. Their groups do not count.
 */
export async function findStranger(
  machine: Machine,
  agent: Agent,
  conversation: Conversation,
  known: readonly number[],
): Promise<number | undefined> {
  const { program, id, folder } = conversation;
  const [now, ...listed] = (await lookUp(machine, ["sh", "-c", PROCESSES], { limit: 2 ** 24 })).lines;
  const all = listed.map((line) => {
    const [pid, group, age = "", ...argv] = line.trim().split(/\s+/);
    return { pid: Number(pid), group, argv, started: (Number(now) - secondsIn(age)) * 1000 - ROUNDING_MS };
  });
  const groups = new Set(all.flatMap(({ pid, group }) => (known.includes(pid) ? group : [])));
  const strangers = all.filter((one) => !groups.has(one.group ?? "") && agentIn({ processes: [one] }) === program);
  const naming = strangers.find(({ argv }) => argv.some((word) => word.includes(id)));
  if (naming || strangers.length === 0) return naming?.pid;
  const { lines } = await lookUp(machine, ["sh", "-c", IN_FOLDER, folder, ...strangers.map(({ pid }) => String(pid))]);
  for (const one of strangers.filter(({ pid }) => lines.includes(String(pid))))
    if (!(await agent.neverOpened?.(machine, conversation, one))) return one.pid;
  return undefined;
}

/** `ps` gives an age as `[[days-]hours:]minutes:seconds`. */
function secondsIn(age: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = age.split(/[-:]/).map(Number).reverse();
  return seconds + 60 * (minutes + 60 * (hours + 24 * days));
}
