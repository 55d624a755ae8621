import { expect, test } from "bun:test";
import { copyFileSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import manifest from "../../package.json";
import { serveControl } from "../../src/listener/control/socket.ts";
import { replaceLink } from "../../src/machine/local/replace.ts";
import { Home, OVVI } from "../support/home.ts";
import { Laptop } from "../support/laptop.ts";
import { addHost } from "../support/machines.ts";
import { cachedBinary, viaHost } from "../support/ssh.ts";

const [SHIM, CURRENT] = [".cache/ovvi/bin/ovvi", ".cache/ovvi/bin/current"];

/** Installs as a package manager does: a link, to a file whose path names its release. */
function installLinked(home: Home, link: string) {
  for (const folder of ["old", link.replace(/\/[^/]*$/, "")]) mkdirSync(home.at(folder), { recursive: true });
  copyFileSync(OVVI, home.at("old/ovvi"));
  symlinkSync(home.at("old/ovvi"), home.at(link));
  return () => {
    replaceLink(home.at(link), OVVI);
    rmSync(home.at("old"), { recursive: true });
  };
}

test("after an upgrade under a running listener, the shim, plugin builds and deploys use the new binary", async () => {
  await using laptop = new Laptop();
  const host = await viaHost(laptop);
  const upgrade = installLinked(laptop, "brew/current");
  // An earlier release left the resolved path here.
  mkdirSync(laptop.at(".cache/ovvi/bin"), { recursive: true });
  symlinkSync(laptop.at("old/ovvi"), laptop.at(CURRENT));
  laptop.listener = await laptop.serve(["--desk"], { binary: laptop.at("brew/current") });
  upgrade();
  expect(await laptop.run([laptop.at(SHIM), "plugins", "new", "mine"])).toMatchObject({ code: 0, stderr: "" });
  await addHost(laptop, "box", host);
  expect(
    host.list(".cache/ovvi/relays").map((name) => JSON.parse(host.read(`.cache/ovvi/relays/${name}`)).binary),
  ).toEqual([(await cachedBinary()).split("/").at(-1)]);
});

test("a setup by the release's own path follows the link on the PATH", async () => {
  await using home = new Home();
  const upgrade = installLinked(home, ".local/bin/ovvi");
  await home.run([home.at("old/ovvi"), "setup", "claude", "--write"]);
  upgrade();
  expect((await home.run([home.at(SHIM), "--version"])).code).toBe(0);
});

test("a listener that is started through the shim does not point it at itself", async () => {
  await using home = new Home();
  await home.ovvi(["setup", "claude", "--write"]);
  await home.serve(["--desk"], { binary: home.at(SHIM) });
  expect(realpathSync(home.at(CURRENT))).toBe(realpathSync(OVVI));
});

test("a listener whose link is deleted goes on with the file", async () => {
  await using home = new Home();
  symlinkSync(OVVI, home.at("result"));
  await home.serve(["--desk"], { binary: home.at("result") });
  rmSync(home.at("result"));
  expect(await home.ovvi(["plugins", "new", "mine"])).toMatchObject({ code: 0, stderr: "" });
});

/** Stands in for a listener that describes itself so. Gives the other methods that were called. */
function otherListener(home: Home, description: object) {
  const called: string[] = [];
  const noting = (group: string) => new Proxy({}, { get: (_, name: string) => () => called.push(`${group}.${name}`) });
  const api = Object.fromEntries(["machines", "window", "devices", "questions"].map((group) => [group, noting(group)]));
  const listener = { describe: async () => ({ pid: process.pid, desk: true, ...description }) };
  const socket = serveControl(home.at(".local/state/ovvi"), { ...api, listener });
  home.defer(() => socket.close());
  return called;
}

test.each([
  ["of 0.2.0", { version: "0.2.0" }, "restart the listener"],
  ["of a lower revision", { version: manifest.version, revision: manifest.ovviRevision - 1 }, "restart the listener"],
  ["of a higher revision", { version: "9.0.0", revision: manifest.ovviRevision + 1 }, "update this ovvi"],
])("beside a listener %s, a verb asks nothing of it, and says what to do", async (_, description, advice) => {
  await using home = new Home();
  const called = otherListener(home, description);
  const verbs = ["window --device phone", "window --forget", "device revoke 1", "answer 1234 yes", "machine list"];
  for (const verb of verbs) {
    const refusal = { code: 1, stdout: "", stderr: expect.stringContaining(advice) };
    expect(await home.ovvi(verb.split(" "))).toMatchObject(refusal);
  }
  expect(called).toEqual([]);
});

test("the verbs of an upgrade still find an older listener", async () => {
  await using home = new Home();
  otherListener(home, { version: "0.2.0" });
  expect((await home.ovvi(["service", "status", "--json"])).json.listener).toEqual({
    pid: process.pid,
    version: "0.2.0",
  });
  expect((await home.ovvi(["uninstall"])).stderr).toContain(`(pid ${process.pid}); stop it first`);
  expect((await home.ovvi(["install"])).stdout).toContain("still runs the ovvi 0.2.0");
});
