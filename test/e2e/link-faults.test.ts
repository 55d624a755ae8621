import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import manifest from "../../package.json";
import type { Orders } from "../support/faulty-link.ts";
import { relaysOf, sharedLaptop } from "../support/laptop.ts";
import { age, requestOf, Slot } from "../support/slot.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const laptop = sharedLaptop();

/** No dial gets through while the host has a file named `down`. */
async function added(name: string, orders: Orders = {}) {
  const host = await viaHost(laptop);
  const link = `${process.execPath} ${import.meta.dir}/../support/faulty-link.ts ${host.write("orders", JSON.stringify(orders))}`;
  await laptop.add(name, `while [ -e ${host.at("down")} ]; do sleep 0.02; done; ${link} ${host.via}`);
  return host;
}

describe.concurrent("a cut link", () => {
  test("runs a command once and answers it, wherever the cut falls", async () => {
    const cuts = ["mailbox.take", "mailbox.answer"].flatMap((method) =>
      (["call", "reply"] as const).map(async (at) => {
        const name = `${method}-${at}`;
        const host = await added(name, { cut: { method, at } });
        expect(await host.ovvi(["copy"], { stdin: `<${name}>` })).toMatchObject({ code: 0, stderr: "" });
        await laptop.connected(name, 2);
        expect((await host.ovvi(["info"])).code).toBe(0);
        expect(await laptop.journalOf(name)).toMatchObject([{ command: "copy" }, { command: "info" }]);
        expect(laptop.copies(`<${name}>`)).toBe(1);
        await until(() => host.mail().length === 0);
      }),
    );
    await Promise.all(cuts);
  });

  test("runs a request whose take was lost among the sessions of the new link", async () => {
    const host = await added("sessions", { cut: { method: "mailbox.take", at: "reply" } });
    await host.herdr();
    expect((await host.ovvi(["balance", "default/w1:p1", "--json"])).json).toEqual({ pane: "w1:p1", tab: "w1:t1" });
  });

  const meanwhile = {
    "another listener took it": ["call", (slot: Slot) => slot.move("req", "run").write("ticket", crypto.randomUUID())],
    "its caller was killed long ago": ["reply", (slot: Slot) => age(slot.path("run"), 11)],
  } as const;
  for (const [what, [at, happen]] of Object.entries(meanwhile)) {
    test(`does not run a request after the redial if ${what}`, async () => {
      const host = await added(`late-${at}`, { cut: { method: "mailbox.take", at } });
      const down = host.write("down", "");
      const slot = new Slot(host).post(requestOf("help"));
      await until(() => !existsSync(host.at("orders")) && relaysOf(host).length === 0);
      happen(slot);
      await Bun.file(down).delete();
      await laptop.connected(`late-${at}`, 2);
      expect((await host.ovvi(["info"])).code).toBe(0);
      expect(await laptop.journalOf(`late-${at}`)).toMatchObject([{ command: "info" }]);
    });
  }

  test("that stays down gives exit 4, holds up no other machine, and later runs nothing", async () => {
    const cut = { method: "mailbox.take", at: "reply" } as const;
    const [host, other] = await Promise.all([added("dead", { cut }), added("lively")]);
    const down = host.write("down", "");
    expect((await host.ovvi(["--timeout", "1", "copy"], { stdin: "<dead>" })).code).toBe(4);
    expect((await other.ovvi(["info", "--json"])).json.machine).toBe("lively");
    expect((await laptop.machine("dead")).state).toBe("connecting");

    await Bun.file(down).delete();
    await until(() => host.mail().length === 0);
    expect(laptop.copies("<dead>")).toBe(0);
  });
});

describe.concurrent("a relay", () => {
  const call = { id: 1, method: "machines.remove", params: { machine: "calls" } };
  test.each([
    ["garbage", "\x1b[2Jnonsense\n", 1, "sent something unexpected"],
    ["endless", "x".repeat(65_536), 1e9, "a line is longer than"],
    ["calls", `${JSON.stringify(call)}\n`, 1, "sent something unexpected"],
  ])("that breaks the wire (%s) loses its link and nothing more", async (name, text, times, reason) => {
    const host = await added(name, { blurt: { text, times } });
    expect((await host.ovvi(["copy"], { stdin: `<${name}>` })).code).toBe(0);
    await laptop.connected(name, 2);
    const log = laptop.listener.stdout + laptop.listener.stderr;
    expect(log).toMatch(new RegExp(`${name}: not connected: .*${reason}`));
    expect(log).not.toContain("\x1b[2J");
    expect(laptop.copies(`<${name}>`)).toBe(1);
    expect((await laptop.machine(name)).state).toBe("connected");
  });

  test.each([
    ["lower", { version: manifest.ovviRevision - 1 }, "update it"],
    ["higher", { version: manifest.ovviRevision + 1 }, "update the listener"],
  ])("of a %s revision is incompatible, and the person hears which side to update", async (name, hello, fix) => {
    const host = await added(name);
    host.write("orders", JSON.stringify({ hello }));
    for (const relay of relaysOf(host)) process.kill(relay);
    await until(() => new RegExp(`^${name} cannot be served\\|.*${fix}`, "m").test(laptop.read("notified")));
    expect(await laptop.machine(name)).toMatchObject({ state: "incompatible", reason: expect.stringContaining(fix) });
  });
});
