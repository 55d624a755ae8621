/** Runs a program with its input and output passed through, and adds a line to a file with the size of each piece. */
import { spawn } from "node:child_process";
import { openSync, writeSync } from "node:fs";

const [file = "", program = "", ...args] = process.argv.slice(2);
const tally = openSync(file, "a");
const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
for (const [from, to] of [
  [process.stdin, child.stdin],
  [child.stdout, process.stdout],
] as const) {
  from.on("data", (piece: Buffer) => writeSync(tally, `${piece.length}\n`));
  from.pipe(to as NodeJS.WritableStream).on("error", () => process.exit());
}
child.on("close", (code) => process.exit(code ?? 1));
