import { sharesLoopback } from "../forward/shared-loopback.ts";
import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import { type Argument, flag } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { needWindow } from "./consent.ts";
import type { CommandContext } from "./context.ts";

/** The person must be able to read all the ports before they click. */
const MAX_AT_ONCE = 20;
/** Matches a port, either alone or in the address that a server prints when it starts. */
const PORT = /^(?:(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])?:)?([1-9]\d*)(?:(?<=:\d+)\/.*)?$/;

interface Forwarded {
  /** All the ports that are now forwarded to the asking machine. */
  ports: number[];
  /** The asking machine's localhost is the listener's own. */
  local: boolean;
}

const portsArgument: Argument<number[]> = {
  form: "positional",
  about: "A TCP port of this machine's loopback",
  repeats: true,
  resolve: (words) => [...new Set(words.map(parsePort))],
};

export const forward = defineCommand({
  name: "forward",
  summary: "Make ports of the person's localhost lead to this machine",
  details:
    "After the person's click, the same ports on their computer reach this machine's, for any TCP. The approval is\nremembered. It prints every port that is forwarded, so with no port it only lists them. A port in use is `failed`.",
  tool: { idempotent: true },
  args: { port: portsArgument, stop: flag("Stop forwarding those ports, or with no port, all of this machine's") },
  async run(context): Promise<Forwarded> {
    const { args, asker, ports } = context;
    const { id, remote } = asker.machine;
    const starts = !args.stop && args.port.length > 0;
    if (!remote || (starts && (await sharesLoopback(asker.machine)))) return { ports: [], local: true };
    if (args.stop) {
      for (const { port } of ports.of(id)) if (args.port.length === 0 || args.port.includes(port)) ports.stop(id, port);
    } else await startForwards(context, args.port);
    return { ports: ports.of(id).flatMap(({ port, state }) => (state === "open" ? port : [])), local: false };
  },
  text({ ports, local }) {
    if (local) return "This machine's localhost is the listener's own, so its ports need no forward.\n";
    return ports.map((port) => `localhost:${port}\n`).join("") || "No port is forwarded.\n";
  },
});

async function startForwards(context: CommandContext, wanted: number[]): Promise<void> {
  const { ports, asker } = context;
  if (wanted.length > MAX_AT_ONCE) throw new OvviError("bad_argument", `give at most ${MAX_AT_ONCE} ports at once`);
  const unapproved = wanted.filter((port) => !ports.isApproved(asker.machine.id, port));
  if (unapproved.length > 0) needWindow(context, "a forward needs the person's click");
  await ports.check(asker.machine, wanted);
  // The item shows approved ports too, because the person may stop one of them while the item waits.
  if (unapproved.length > 0) await context.askPerson("forward", { ports: wanted });
  context.checkCaller();
  await ports.openAll(asker.machine, wanted);
}

function parsePort(word: string): number {
  const port = Number(PORT.exec(word)?.[1]);
  if (port <= 65_535) return port;
  throw new OvviError(
    "bad_argument",
    `${JSON.stringify(shorten(word, 80))} is not a port: give a number from 1 to 65535`,
  );
}
