import { expect, test } from "bun:test";
import { PassThrough } from "node:stream";
import { Strangers } from "../../src/server/http/strangers.ts";
import { until } from "../support/wait.ts";

test("a silent connection is closed in time, but not while any request of it is being served", async () => {
  const strangers = new Strangers(5);
  const [known, silent] = [new PassThrough(), new PassThrough()];
  for (const socket of [known, silent]) strangers.admit(socket);
  const [first, second] = [strangers.exempt(known), strangers.exempt(known)];
  first();
  strangers.exempt(silent)();
  await until(() => silent.destroyed, "the silent connection to close");
  expect(known.destroyed).toBe(false);
  second();
  await until(() => known.destroyed, "the connection to close once it is idle");
});
