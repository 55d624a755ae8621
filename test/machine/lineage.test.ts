import { expect, test } from "bun:test";
import { lineage, tableFromPs } from "../../src/machine/local/lineage.ts";

test("`ps`, which a Mac must use, gives a process the same parent and terminal", async () => {
  const [own, parent] = await lineage(process.pid);
  expect(parent.pid).toBe(process.ppid);
  expect((await tableFromPs())(process.pid)).toEqual({ parent: process.ppid, inTerminal: own.inTerminal });
});
