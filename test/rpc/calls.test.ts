import { expect, test } from "bun:test";
import * as v from "valibot";
import { aborted } from "../../src/async/abort.ts";
import { Caller, remoteApi } from "../../src/rpc/caller.ts";
import { Bytes, call, NoParams, NoResult } from "../../src/rpc/contract.ts";
import { MAX_LINE_BYTES } from "../../src/rpc/frames.ts";
import { serveChannel } from "../../src/rpc/server.ts";
import { Random } from "../support/random.ts";
import { until } from "../support/wait.ts";
import { channels, failure, link } from "./link.ts";

const Parcel = v.object({ one: Bytes, many: v.array(Bytes) });
const contract = {
  box: {
    echo: call(v.string(), v.string()),
    parcel: call(Parcel, Parcel),
    fill: call(v.number(), v.optional(v.string())),
    fail: call(v.object({ code: v.optional(v.string()), length: v.number() }), NoResult),
    hang: call(NoParams, NoResult),
  },
};

class Box {
  readonly hanging: AbortSignal[] = [];
  async echo(text) {
    return text;
  }
  async parcel(parcel) {
    return parcel;
  }
  async fill(length) {
    return length ? "x".repeat(length) : undefined;
  }
  async fail({ code, length }) {
    throw Object.assign(new Error("x".repeat(length)), { code });
  }
  hang(_params, signal) {
    this.hanging.push(signal);
    return aborted(signal);
  }
}

async function linked() {
  const box = new Box();
  const ends = await link(contract, { box });
  return { ...ends, box: ends.remote.box, hanging: box.hanging };
}

test("calls at once each get their own answer, past one that hangs", async () => {
  using ends = await linked();
  ends.box.hang({}).catch(() => {});
  const words = Array.from({ length: 500 }, (_, at) => `é\n${at}`);
  expect(await Promise.all(words.map((word) => ends.box.echo(word)))).toEqual(words);
});

test("bytes cross unchanged, alone and in a list", async () => {
  using ends = await linked();
  const random = new Random(1);
  const parcel = { one: random.bytes(1024 * 1024), many: [random.bytes(5), random.bytes(0)] };
  expect(await ends.box.parcel({ ...parcel, one: Buffer.from(parcel.one) })).toEqual(parcel);
});

test("an absent result stays absent", async () => {
  using ends = await linked();
  expect(await ends.box.fill(0)).toBeUndefined();
});

test("a method's error keeps its code and message", async () => {
  using ends = await linked();
  expect(await failure(ends.box.fail({ code: "ENOENT", length: 2 }))).toEqual({ code: "ENOENT", message: "xx" });
  expect(await failure(ends.box.fail({ length: 1 }))).toEqual({ code: "failed", message: "x" });
});

test.each([
  ["an unknown method", "box.nope", {}, "unknown_method", "box.nope"],
  ["an inherited name", "box.toString", {}, "unknown_method", "box.toString"],
  ["a parameter of the wrong type", "box.fail", { length: "2" }, "invalid", "length should be number"],
  ["bytes that are not base64", "box.parcel", { one: "!", many: [] }, "invalid", "one should be base64"],
  ["parameters over the line limit", "box.echo", "é".repeat(MAX_LINE_BYTES / 2), "too_large", "larger than"],
  ["a result over the line limit", "box.fill", MAX_LINE_BYTES, "too_large", "larger than"],
  ["an error over the line limit", "box.fail", { length: MAX_LINE_BYTES }, "failed", "x…"],
])("%s fails only its own call", async (_name, method, params, code, message) => {
  using ends = await linked();
  const error = await failure(ends.caller.call(method, params, AbortSignal.timeout(5000)));
  expect(error).toEqual({ code, message: expect.stringContaining(message) });
  expect(await ends.box.echo("still here")).toBe("still here");
});

test("a result of the wrong shape is refused by the caller", async () => {
  using ends = await linked();
  const other = remoteApi({ box: { echo: call(v.string(), v.number()) } }, () => ends.caller);
  expect((await failure(other.box.echo("text"))).code).toBe("invalid");
});

test("a cancelled call rejects, and its method is told", async () => {
  using ends = await linked();
  const stop = new AbortController();
  const outcome = failure(ends.box.hang({}, stop.signal));
  const signal = await until(() => ends.hanging[0]);
  stop.abort();
  expect((await outcome).code).toBe("timeout");
  await aborted(signal);
  expect(await ends.box.echo("next")).toBe("next");
});

test("a call that is cancelled beforehand never runs", async () => {
  using ends = await linked();
  expect((await failure(ends.box.hang({}, AbortSignal.abort()))).code).toBe("timeout");
  await ends.box.echo("behind it");
  expect(ends.hanging).toEqual([]);
});

test("past 4096 open calls the next is busy", async () => {
  using ends = await linked();
  for (let count = 0; count < 4096; count++) ends.box.hang({}).catch(() => {});
  expect((await failure(ends.box.echo("one more"))).code).toBe("busy");
  expect(ends.hanging).toHaveLength(4096);
});

test.each(["near", "far"])("a close at the %s end rejects pending and later calls, and stops methods", async (end) => {
  using ends = await linked();
  const outcome = failure(ends.box.hang({}));
  const signal = await until(() => ends.hanging[0]);
  ends[end].close();
  expect((await outcome).code).toBe("closed");
  expect((await failure(ends.box.echo("late"))).code).toBe("closed");
  expect(await ends.served).toBeUndefined();
  expect(signal.aborted).toBe(true);
});

test.each([
  ["garbage", "Welcome to Ubuntu", "Welcome to Ubuntu"],
  ["a call", '{"id":1,"method":"box.echo","params":"hi"}', "something unexpected"],
  ["an overlong line", "x".repeat(MAX_LINE_BYTES + 1), "longer than"],
])("%s from the serving end closes the channel", async (_name, line, cause) => {
  using ends = await channels();
  const outcome = failure(new Caller(ends.near).call("box.hang", {}));
  ends.far.send(line);
  expect(await outcome).toEqual({ code: "closed", message: expect.stringContaining(cause) });
  expect(await Array.fromAsync(ends.far.lines)).toEqual(['{"id":1,"method":"box.hang","params":{}}']);
});

test.each([
  ["garbage", "{"],
  ["an answer", '{"id":2,"ok":true}'],
  ["an id in use", '{"id":1,"method":"box.hang"}'],
])("%s from the calling end closes the channel", async (_name, line) => {
  using ends = await channels();
  const box = new Box();
  ends.near.send('{"id":1,"method":"box.hang"}');
  ends.near.send(line);
  expect((await failure(serveChannel(ends.far, contract, { box }))).code).toBe("bad_frame");
  expect(await Array.fromAsync(ends.near.lines)).toEqual([]);
  expect(box.hanging.map((signal) => signal.aborted)).toEqual([true]);
});
