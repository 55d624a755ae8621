// Runs a program behind a slow line: `bun delay.ts <round trip in ms> <program>…`.
const [roundTrip, ...argv] = process.argv.slice(2);
const child = Bun.spawn(argv, { stdin: "pipe", stdout: "pipe" });

async function carry(from: ReadableStream<Uint8Array>, to: Bun.FileSink) {
  let sent: Promise<unknown> = Promise.resolve();
  for await (const chunk of from) {
    sent = Promise.all([sent, Bun.sleep(Number(roundTrip) / 2)]).then(() => Promise.all([to.write(chunk), to.flush()]));
  }
  await sent;
  await to.end();
}

void carry(Bun.stdin.stream(), child.stdin).catch(() => {});
await carry(child.stdout, Bun.stdout.writer()).catch(() => {});
process.exit();
