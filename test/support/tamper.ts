// Stands in a link and follows the orders in a file, read anew for each line: `bun tamper.ts <file> <program>…`.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { readLines } from "../../src/rpc/lines.ts";
import { RAW_BYTES, writeTo } from "../../src/rpc/pipe.ts";

export interface Orders {
  /** Replaces fields of the relay's hello. */
  hello?: object;
  /** Methods that the relay neither names nor knows. */
  lacks?: string[];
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

/** This reads only lines, so it makes each end look like a release that has no raw bytes. */
const withoutRaw = (line: string) => line.replace(`,"${RAW_BYTES}"`, "");

function cutIfOrdered(method: string | undefined, at: string) {
  const { cut } = orders();
  if (!cut || cut.method !== method || cut.at !== at) return;
  rmSync(file);
  process.exit();
}

async function carryCalls() {
  for await (const line of readLines(Bun.stdin.stream(), Infinity)) {
    const frame = frameOf(line);
    if (frame.method) methods.set(frame.id, frame.method);
    cutIfOrdered(frame.method, "call");
    const unknown = orders().lacks?.includes(frame.method);
    await writeTo(child.stdin, `${unknown ? JSON.stringify({ ...frame, method: "never.heard" }) : withoutRaw(line)}\n`);
  }
  await child.stdin.end();
}

async function carryReplies() {
  for await (const line of readLines(child.stdout, Infinity)) {
    const frame = frameOf(withoutRaw(line));
    const method = methods.get(frame.id);
    const { hello, lacks = [], blurt } = orders();
    cutIfOrdered(method, "reply");
    if (blurt && method === "mailbox.take") {
      rmSync(file);
      for (let sent = 0; sent < blurt.times; sent++) await writeTo(stdout, blurt.text);
    } else if (method === "link.hello") {
      const capabilities = frame.result.capabilities.filter((name: string) => !lacks.includes(name.slice(0, -3)));
      await writeTo(stdout, `${JSON.stringify({ ...frame, result: { ...frame.result, capabilities, ...hello } })}\n`);
    } else await writeTo(stdout, `${line}\n`);
  }
}

void carryCalls().catch(() => {});
await carryReplies().catch(() => {});
process.exit();
