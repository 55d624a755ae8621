import { expect, test } from "bun:test";
import { InProcess } from "../support/in-process.ts";
import { until } from "../support/wait.ts";

test("a request that ran, and lost its answer with the listener, is journalled once", async () => {
  await using home = await InProcess.start();
  const outcomes = () => home.store.journal.from(0, 10).map(({ outcome }) => outcome);
  home.machine.mailbox.answer = () => new Promise(() => {});
  const called = home.call(["info"]);
  await until(() => outcomes().length === 1, "the run");
  home.crash();
  await home.listen();
  expect((await called).error.message).toContain("the listener restarted");
  expect(outcomes()).toEqual(["ok"]);
});
