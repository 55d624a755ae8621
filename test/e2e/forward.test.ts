import { expect, test } from "bun:test";
import { isolates, OWN_NETWORK } from "../support/bubblewrap.ts";
import { OVVI } from "../support/home.ts";
import { Laptop } from "../support/laptop.ts";
import { testIf } from "../support/needs.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { freePort } from "../support/port.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const bind = (port: number) => Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } });

const testWithIsland = testIf(isolates, "a network namespace");

testWithIsland(
  "forwards come back after a restart, one that was taken can be retried, and they go with their machine",
  async () => {
    await using laptop = new Laptop();
    const host = await viaHost(laptop);
    await laptop.listen();
    await laptop.add("far", `${OWN_NETWORK} ${host.via}`);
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
  },
);

test("a machine that shares the listener's loopback needs no forward, and its ports stay its own", async () => {
  await using laptop = new Laptop();
  const host = await viaHost(laptop);
  await laptop.listen();
  await laptop.add("near", host.via);
  const window = await PairedWindow.open(laptop);
  const { id: machine } = await laptop.machine("near");
  const [free, served] = [freePort(), freePort()];
  using _server = bind(served);
  const ports = [free, served].sort((a, b) => a - b);
  expect((await host.ovvi(["forward", "--json", ...ports.map(String)])).json).toEqual({ ports: [], local: true });

  host.spawn([OVVI, "browse", `http://localhost:${served}/?next=http://localhost:${free}/`]);
  const offer = await until(() => window.world.pending[0], "the offer");
  expect(offer.payload).toMatchObject({ ports: [], loopback: true });

  await window.api.ports.open({ machine, ports });
  await until(() => window.world.ports.filter(({ state }) => state === "open").length === 2);
  bind(free).stop(true);
  const own = window.api.ports.open({ machine, ports: [window.pass.port] });
  await expect(own).rejects.toThrow("the window's own");

  // The listener opens its saved ports before any machine is connected.
  await laptop.listener.stop();
  await laptop.listen();
  expect(laptop.listener.stderr).not.toContain("not forwarded");
  const later = await PairedWindow.open(laptop);
  await until(() => later.world.ports.filter(({ state }) => state === "open").length === 2);
  bind(free).stop(true);
});
