import { expect, test } from "bun:test";
import { Writer } from "../../src/store/writer.ts";
import { InProcess } from "../support/in-process.ts";
import { until } from "../support/wait.ts";

/** A listener's writer, over a disk that takes no text longer than `room`. */
function writing(code = "SQLITE_FULL") {
  const [writer, running] = [new Writer(), new AbortController()];
  const disk = { room: 0, written: [] as string[], warnings: [] as string[] };
  writer.retryUntil(running.signal, (text) => disk.warnings.push(text));
  const write = (subject: string, text: string) =>
    writer.write(subject, () => {
      if (text.length > disk.room) throw Object.assign(new Error("no room"), { code });
      disk.written.push(text);
    });
  return { disk, write, stop: () => running.abort() };
}

test("refused writes are made in order once there is room, and only the latest of a subject", async () => {
  const { disk, write } = writing();
  const stored = [write("a", "first a"), write("b", "b"), write("a", "last a")];
  disk.room = 100;
  expect(await Promise.all(stored)).toEqual([true, true, true]);
  expect(disk.written).toEqual(["last a", "b"]);
});

test("a write that is taken at once is never undone by a refused one", async () => {
  const { disk, write } = writing();
  const [earlier, other] = [write("a", "earlier"), write("b", "b")];
  disk.room = 100;
  void write("a", "later");
  expect(disk.written).toEqual(["later"]);
  await Promise.all([earlier, other]);
  expect(disk.written).toEqual(["later", "b"]);
});

test("a large write holds up no small one, is warned of once, and is given up at the stop", async () => {
  const { disk, write, stop } = writing();
  const [large, small] = [write("a", "large"), write("b", "b")];
  disk.room = 1;
  expect(await small).toBe(true);
  stop();
  expect(await large).toBe(false);
  expect(disk.warnings).toEqual(["cannot store a: no room", "cannot store b: no room"]);
});

test("a stop makes one last try", async () => {
  const { disk, write, stop } = writing();
  const stored = write("a", "a");
  disk.room = 1;
  stop();
  expect([await stored, disk.written]).toEqual([true, ["a"]]);
});

test("a fault that will not pass is not tried again", async () => {
  const { disk, write } = writing("SQLITE_CORRUPT");
  const stored = write("a", "a");
  disk.room = 1;
  expect([await stored, disk.warnings]).toEqual([false, ["cannot store a: no room"]]);
});

test("outside a listener, a refused write throws", () => {
  const refusal = Object.assign(new Error("no room"), { code: "SQLITE_FULL" });
  expect(() =>
    new Writer().write("a", () => {
      throw refusal;
    }),
  ).toThrow(refusal);
});

test("what met a full store is there once it has room, but for what was removed meanwhile", async () => {
  await using home = await InProcess.start();
  const { database, heldNotifications } = home.store;
  const large = (letter: string) => letter.repeat(20_000);
  database.run(`PRAGMA max_page_count = ${database.query("PRAGMA page_count").values()[0][0]}`);
  heldNotifications.remove(heldNotifications.add(large("a")));
  const id = heldNotifications.add(large("b"));
  expect(heldNotifications.all()).toEqual([]);
  database.run("PRAGMA max_page_count = 100000");
  await until(() => heldNotifications.all().length > 0);
  expect(heldNotifications.all()).toEqual([{ id, contents: large("b") }]);
});
