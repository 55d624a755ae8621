import { print, STDERR, STDOUT } from "../client/stdio.ts";
import { OWN_HELLO } from "../machine/link.ts";
import { ownBinary } from "../machine/local/own-binary.ts";
import { type RelayOptions, serveRelay } from "../machine/relay/relay.ts";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { pipeChannel, readPipe } from "../rpc/pipe.ts";
import { defineVerb } from "./verb.ts";

export const relay = defineVerb({
  name: "relay",
  summary: "Offer this machine to a listener over standard input and output",
  args: {
    listener: { type: "positional", required: false, description: "The listener's id" },
    describe: { type: "boolean", description: "Print this relay's side of the handshake, and exit" },
  },
  async run({ listener = "", describe }, env) {
    if (describe) return print(STDOUT, `${JSON.stringify(OWN_HELLO)}\n`) ? 0 : 1;
    if (!/^\w{1,64}$/.test(listener)) throw new OvviError("usage", "a listener starts this; see `ovvi machine add`");
    const warn = (message: string): void => void print(STDERR, `${message}\n`);
    process.on("unhandledRejection", (error) => warn(`unexpected: ${messageOf(error)}`));
    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
    const channel = pipeChannel(readPipe(Bun.stdin.stream()), Bun.stdout.writer(), () => {});
    // The import is lazy because only a removal needs it, and a relay should stay small.
    const undoSetups: RelayOptions["undoSetups"] = async () => (await import("./agent-setups.ts")).undoSetups(env);
    await serveRelay(channel, { env, listener, executable: ownBinary(env), warn, undoSetups }, stop.signal);
    return 0;
  },
});
