import { expect, spyOn, test } from "bun:test";
import { lockState } from "../../src/store/lock.ts";
import { Store } from "../../src/store/store.ts";
import { createListenerContext } from "../../src/wiring/listener-context.ts";
import { createLogger } from "../../src/wiring/logger.ts";
import { Home } from "../support/home.ts";

test("the log has a request's line before what the listener tells next, and nothing is written before the answer", async () => {
  await using home = new Home();
  const lock = lockState(`${home.env.HOME}/state`);
  const store = Store.openAndMigrate(lock);
  const running = new AbortController();
  const logger = createLogger();
  const listener = createListenerContext({ desk: true, env: home.env, store, logger, signal: running.signal });
  using write = spyOn(Bun, "write").mockResolvedValue(0);

  const place = { machine: "box", session: "desk", pane: "desk" };
  listener.record({ ...place, id: "a", command: "info", outcome: "ok", message: null, ms: 1 });
  listener.tell("stopped");
  expect(write).not.toHaveBeenCalled();
  await logger.flushed();
  running.abort();
  store.close();
  lock.close();

  const lines = write.mock.calls.flatMap(([, text]) => text.trimEnd().split("\n"));
  expect(lines).toEqual([expect.stringMatching(/box desk {2}info {2}ok/), expect.stringMatching(/stopped$/)]);
});
