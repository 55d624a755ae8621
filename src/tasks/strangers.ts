import { lookUp } from "../agents/look-up.ts";
import type { Conversation } from "../machine/conversations.ts";
import type { Machine } from "../machine/machine.ts";
import { agentIn } from "../session/program-name.ts";

const PROCESSES = 'ps -ww -U "$(id -u)" -o pid= -o pgid= -o args=';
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
  { program, id, folder }: Conversation,
  known: readonly number[],
): Promise<number | undefined> {
  const all = (await lookUp(machine, ["sh", "-c", PROCESSES], { limit: 2 ** 24 })).lines.map((line) => {
    const [pid, group, ...argv] = line.trim().split(/\s+/);
    return { pid: Number(pid), group, argv };
  });
  const groups = new Set(all.flatMap(({ pid, group }) => (known.includes(pid) ? group : [])));
  const strangers = all.filter((one) => !groups.has(one.group ?? "") && agentIn({ processes: [one] }) === program);
  const naming = strangers.find(({ argv }) => argv.some((word) => word.includes(id)));
  if (naming || strangers.length === 0) return naming?.pid;
  const { lines } = await lookUp(machine, ["sh", "-c", IN_FOLDER, folder, ...strangers.map(({ pid }) => String(pid))]);
  return Number(lines[0]) || undefined;
}
