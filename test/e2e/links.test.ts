import { describe, expect, test } from "bun:test";
import { testInBubblewrap } from "../support/bubblewrap.ts";
import { type Home, OVVI, ROOT } from "../support/home.ts";
import { relaysOf, sharedLaptop } from "../support/laptop.ts";
import type { Launch } from "../support/process.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const laptop = sharedLaptop();
const LARGEST_INPUT = 1024 * 1024;

async function added(name: string) {
  const host = await viaHost(laptop);
  await laptop.add(name, host.via);
  return host;
}

/** herdr is in `~/.local/bin`, which is not on the relay's PATH. Its one tab is split unevenly. */
async function addedWithHerdr(name: string) {
  const host = await viaHost(laptop);
  const herdr = await host.herdr();
  await herdr.call("pane.split", { target_pane_id: "w1:p1", direction: "right", ratio: 0.75 });
  await laptop.add(name, host.via);
  const ratio = async () => (await herdr.call("layout.export", { tab_id: "w1:t1" })).layout.root.ratio;
  return { host, pane: herdr.inPane(), ratio };
}

const nameOf = async (host: Home, launch?: Launch) => (await host.ovvi(["info", "--json"], launch)).json.machine;

describe.concurrent("a remote machine", () => {
  for (const [name, session, pane] of [
    ["from-desk", "desk", "desk"],
    ["from-pane", "default", "w1:p1"],
  ] as const) {
    test(`runs every command from ${pane}`, async () => {
      const scene = await addedWithHerdr(name);
      const ask = (args: string[], stdin?: string) =>
        scene.host.run([scene.host.at(".local/bin/ovvi"), ...args], { ...(pane === "desk" ? {} : scene.pane), stdin });
      const text = `<é ${name}\0>`.padEnd(LARGEST_INPUT - 1, ".");

      expect((await ask(["status", "--json"])).json).toMatchObject({ session, pane, open: true, remote: true });
      const { machine, commands } = (await ask(["info", "--json"])).json;
      expect(machine).toBe(name);
      expect((await ask(["help"])).stdout).toContain(commands[0]);
      expect((await ask(["notify", name, "it's $done"])).code).toBe(0);
      expect(laptop.read("notified")).toMatch(new RegExp(`^${name}\\|it's \\$done\\|.*${name}`, "m"));
      expect((await ask(["copy"], text)).code).toBe(0);
      expect(laptop.copies(`<é ${name}\0>`)).toBe(1);
      expect((await ask(["balance", "default/w1:p2"])).code).toBe(0);
      expect(await scene.ratio()).toBe(0.5);
      expect(await ask(["dance", "--json"])).toMatchObject({ code: 2, json: { error: { code: "unknown_command" } } });

      expect(await laptop.journalOf(name)).toMatchObject(
        ["info", "help", "notify", "copy", "balance", "dance"].map((command) => ({ command, session, pane })),
      );
      await until(() => scene.host.mail().length === 0);
    });
  }

  test("serves the sh client, and shares nothing with another machine's w1:p1", async () => {
    const [east, west] = await Promise.all([addedWithHerdr("east"), addedWithHerdr("west")]);
    const old = (args: string[], stdin?: string) =>
      east.host.run([`${ROOT}/test/sh/client.sh`, ...args], { ...east.pane, stdin });

    expect([(await old(["info", "--json"])).json.machine, await nameOf(west.host, west.pane)]).toEqual([
      "east",
      "west",
    ]);
    expect((await old(["copy"], "<old>")).code).toBe(0);
    expect(laptop.copies("<old>")).toBe(1);
    expect((await old(["balance"])).code).toBe(0);
    expect([await east.ratio(), await west.ratio()]).toEqual([0.5, 0.75]);
    expect((await old(["notify", "first"])).code).toBe(0);
    expect((await old(["notify", "too soon"])).code).toBe(1);
    expect((await west.host.ovvi(["notify", "first here"], west.pane)).code).toBe(0);
  });

  testInBubblewrap("is told from another host that shares its home", async () => {
    const host = await viaHost(laptop);
    const on = (name: string) => ["bwrap", "--dev-bind", "/", "/", "--unshare-uts", "--hostname", name];
    for (const name of ["node1", "node2"]) await laptop.add(name, `${on(name).join(" ")} ${host.via}`);

    const askers = ["node1", "node2", "node2", "node1", "node1", "node2"];
    const answers = await Promise.all(askers.map((name) => host.run([...on(name), OVVI, "info", "--json"])));
    expect(answers.map(({ json }) => json.machine)).toEqual(askers);
    expect([relaysOf(host).length, laptop.connections("node1"), laptop.connections("node2")]).toEqual([2, 1, 1]);
  });

  test("keeps its own calls while its name is swapped with another's", async () => {
    const hosts = await Promise.all([added("left"), added("right")]);
    const heard: string[][] = [[], []];
    let swapping = true;
    const calling = hosts.map(async (host, index) => {
      while (swapping) heard[index]?.push(await nameOf(host));
    });
    const bothHear = (...names: string[]) => until(() => names.every((name, index) => heard[index]?.at(-1) === name));

    try {
      await bothHear("left", "right");
      await laptop.ovvi(["machine", "rename", "left", "aside"]);
      await bothHear("aside", "right");
      await laptop.ovvi(["machine", "rename", "right", "left"]);
      await laptop.ovvi(["machine", "rename", "aside", "right"]);
      await bothHear("right", "left");
    } finally {
      swapping = false;
      await Promise.all(calling);
    }
    expect(heard.map((names) => names.filter((name, at) => name !== names[at - 1]))).toEqual([
      ["left", "aside", "right"],
      ["right", "left"],
    ]);
  });
});
