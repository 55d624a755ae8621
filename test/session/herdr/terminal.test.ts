import { expect, test } from "bun:test";
import { Queue } from "../../../src/async/queue.ts";
import { streamTerminal } from "../../../src/session/herdr/terminal.ts";
import { HerdrWire } from "../../../src/session/herdr/wire.ts";
import { InProcess } from "../../support/in-process.ts";
import { until } from "../../support/wait.ts";

test("the person is told of a paste that herdr refuses or does not answer, and typing goes on", async () => {
  await using home = await InProcess.start();
  const herdr = await home.herdr();
  await herdr.call("pane.send_text", { pane_id: "w1:p1", text: "stty raw -echo; exec cat > got\n" });
  await until(() => home.list(".").includes("got"), "the program");
  // It passes every call on to herdr, but for those whose words say what is to go wrong.
  async function* exchange(request, signal) {
    const call = request.greeting.toString();
    if (/refused|"left"/.test(call)) yield Buffer.from('{"id":"ovvi","error":{"code":"invalid","message":"no"}}\n');
    else if (!call.includes("unanswered")) yield* home.machine.socket.exchange(request, signal);
  }
  const wire = new HerdrWire({ socket: { exchange } }, herdr.socket);
  const start = "x".repeat(100_000);
  const input = new Queue();
  for (const item of [{ paste: "refused" }, { text: "a" }, { paste: "unanswered" }, { keys: ["left"] }])
    input.push(item);
  for (const item of [{ paste: `${start}refused` }, { text: "b" }, { paste: "c" }]) input.push(item);

  const stop = new AbortController();
  home.defer(() => stop.abort());
  const request = { pane: "w1:p1", cols: 80, rows: 24, control: true };
  const frames = Array.fromAsync(streamTerminal(home.machine, wire, request, stop.signal, input));
  await until(() => home.read("got").endsWith("c"), "the last paste");
  expect(home.read("got")).toBe(`a${start}bc`);
  input.end();
  expect((await frames).flatMap((frame) => frame.lost ?? [])).toEqual([
    "The paste did not arrive. herdr: no",
    "The paste may not have arrived. herdr gave no reply to pane.send_input",
    "A key did not arrive. herdr: no",
    "The paste arrived only in part. herdr: no",
  ]);
});
