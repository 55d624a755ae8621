// Stands in a link and follows the orders in a file, read anew for each line: `bun faulty-link.ts <file> <program>…`.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { readPipe, writeTo } from "../../src/rpc/pipe.ts";

export interface Orders {
  /** Replaces fields of the relay's hello. */
  hello?: object;
  /** Ends the link in place of carrying that method's call, or its reply. The orders are then used up. */
  cut?: { method: string; at: "call" | "reply" };
  /** Sends that in place of the reply to a take. The orders are then used up. */
  blurt?: { text: string; times: number };
}

const [file = "", ...argv] = process.argv.slice(2);
const child = Bun.spawn(argv, { stdin: "pipe", stdout: "pipe" });
const stdout = Bun.stdout.writer();
const methods = new Map<number, string>();

const orders = (): Orders => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {});
const frameOf = (line: string) => (line.startsWith('{"id"') ? JSON.parse(line) : {});

/** Passes raw bytes on as they are, and gives the lines. */
async function* linesOf(source: AsyncIterable<Uint8Array>, sink: Bun.FileSink) {
  for await (const line of readPipe(source)) {
    if (typeof line === "string") yield line;
    else await writeTo(sink, `${JSON.stringify({ id: line.id, raw: line.item.length })}\n`, line.item);
  }
}

function cutIfOrdered(method: string | undefined, at: string) {
  const { cut } = orders();
  if (!cut || cut.method !== method || cut.at !== at) return;
  rmSync(file);
  process.exit();
}

async function carryCalls() {
  for await (const line of linesOf(Bun.stdin.stream(), child.stdin)) {
    const frame = frameOf(line);
    if (frame.method) methods.set(frame.id, frame.method);
    cutIfOrdered(frame.method, "call");
    await writeTo(child.stdin, `${line}\n`);
  }
  await child.stdin.end();
}

async function carryReplies() {
  for await (const line of linesOf(child.stdout, stdout)) {
    const frame = frameOf(line);
    const method = methods.get(frame.id);
    const { hello, blurt } = orders();
    cutIfOrdered(method, "reply");
    if (blurt && method === "mailbox.take") {
      rmSync(file);
      for (let sent = 0; sent < blurt.times; sent++) await writeTo(stdout, blurt.text);
    } else if (method === "link.hello") {
      await writeTo(stdout, `${JSON.stringify({ ...frame, result: { ...frame.result, ...hello } })}\n`);
    } else await writeTo(stdout, `${line}\n`);
  }
}

void carryCalls().catch(() => {});
await carryReplies().catch(() => {});
process.exit();
