import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import * as v from "valibot";
import type { Paths } from "../paths.ts";
import { type Attach, StreamCommand } from "../terminal/wire.ts";
import { onlyWord, takeCount, UsageError } from "./commands.ts";

/** `terminal session observe|control`: frames on standard output, commands on standard input. */
export async function streamTerminal(paths: Paths, [noun, mode, ...rest]: string[]): Promise<number> {
  if (noun !== "session" || (mode !== "observe" && mode !== "control")) {
    throw new UsageError("expected: terminal session observe|control <target>");
  }
  const args = rest.filter((arg) => mode === "observe" || arg !== "--takeover");
  const takeover = args.length < rest.length;
  const cols = takeCount(args, "--cols") ?? 120;
  const rows = takeCount(args, "--rows") ?? 40;
  if (cols === 0 || rows === 0) throw new UsageError("a size cannot be 0");
  const attach: Attach = { mode, takeover, cols, rows, target: onlyWord(args, "target") };

  const socket = connect(paths.streamSocket);
  const failure = await new Promise((resolve) => socket.once("connect", resolve).on("error", resolve));
  if (failure) {
    console.error(`herdr: nothing answers at ${paths.streamSocket}`);
    return 1;
  }
  socket.write(`${JSON.stringify(attach)}\n`);
  if (mode === "control") forwardCommands(socket);
  socket.pipe(process.stdout, { end: false });
  return new Promise((resolve) => {
    process.stdout.on("error", () => resolve(1));
    socket.on("close", () => process.stdout.write("", () => resolve(0)));
  });
}

function forwardCommands(socket: Socket) {
  const send = (command: StreamCommand) => socket.writable && socket.write(`${JSON.stringify(command)}\n`);
  createInterface({ input: process.stdin })
    .on("line", (line) => {
      if (!line.trim()) return;
      try {
        send(v.parse(StreamCommand, JSON.parse(line)));
      } catch (error) {
        console.error(`herdr: input ignored: ${(error as Error).message}`);
      }
    })
    .on("close", () => send({ type: "terminal.release" }));
}
