import { expect, test } from "bun:test";
import { Laptop } from "../support/laptop.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { freePort } from "../support/port.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const bind = (port: number) => Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } });

test("forwards come back after a restart, one that was taken can be retried, and they go with their machine", async () => {
  await using laptop = new Laptop();
  const host = await viaHost(laptop);
  await laptop.listen();
  await laptop.add("far", host.via);
  const before = await PairedWindow.open(laptop);
  const { id: machine } = await laptop.machine("far");
  const [kept, taken] = [freePort(), freePort()].sort((a, b) => a - b);
  await before.api.ports.open({ machine, ports: [kept, taken] });

  await laptop.listener.stop();
  const other = bind(taken);
  await laptop.listen();
  const window = await PairedWindow.open(laptop);
  other.stop(true);
  expect(window.world.ports).toMatchObject([
    { port: kept, state: "open" },
    { port: taken, state: "blocked", reason: expect.stringContaining("in use") },
  ]);
  await window.api.ports.open({ machine, ports: [taken] });
  for (const port of [kept, taken]) expect(() => bind(port)).toThrow();

  await laptop.ovvi(["machine", "remove", "far"]);
  await until(() => window.world.ports.length === 0);
  for (const port of [kept, taken]) bind(port).stop(true);
});
