import { describe, expect, test } from "bun:test";
import { existsSync, linkSync, lstatSync, symlinkSync } from "node:fs";
import { releaseMark } from "../../src/cli/install/platform-binaries.ts";
import { Home } from "../support/home.ts";
import { Laptop } from "../support/laptop.ts";
import { isAlive } from "../support/process.ts";
import { viaHost } from "../support/ssh.ts";
import { fakeSystemctl, servicePid } from "../support/supervisors.ts";
import { until } from "../support/wait.ts";

const UNIT = ".config/systemd/user/ovvi.service";
const AS_SERVICE = { env: { OVVI_SERVICE: "systemd" } };

test.concurrent("an install swaps the file whole, also when the installed binary runs it", async () => {
  await using home = new Home();
  const old = releaseMark({ version: "0.1.0", revision: 1 }, "linux-x64");
  const installed = home.write(".local/bin/ovvi", old);
  // Shows a write into the old file, which whoever has it open would see.
  linkSync(installed, home.at("held"));
  expect((await home.ovvi(["install"])).code).toBe(0);
  expect(lstatSync(home.at("held")).size).toBe(old.length);
  expect(await home.run([installed, "install"])).toMatchObject({ code: 0, stderr: "" });
  expect((await home.run([installed, "--version"])).stdout).toStartWith("ovvi ");
  expect(home.list(".local/bin")).toEqual(["ovvi", "ovvi-browse", "ovvi-edit"]);
});

test.concurrent("an install that cannot take its place says so, and leaves no draft", async () => {
  await using home = new Home();
  home.write(".local/bin/ovvi/kept", "mine");
  const reason = expect.stringContaining(`cannot write ${home.at(".local/bin/ovvi")}`);
  expect(await home.ovvi(["install"])).toMatchObject({ code: 1, stdout: "", stderr: reason });
  expect([home.list(".local/bin"), home.read(".local/bin/ovvi/kept")]).toEqual([["ovvi"], "mine"]);
});

describe.skipIf(process.platform !== "linux")("with systemd", () => {
  test.concurrent("uninstall takes back the service and an agent's setup, and keeps the store unless purged", async () => {
    await using home = new Home();
    fakeSystemctl(home);
    const settings = '{ "model": "opus" }\n';
    home.write(".claude/settings.json", settings);
    home.write(".config/ovvi/config.toml", "");
    await home.ovvi(["setup", "claude", "--write"]);
    const byHand = await home.serve();
    expect((await home.ovvi(["install"])).stdout).toContain(`The listener (pid ${byHand.pid}) still runs`);
    expect(await home.ovvi(["uninstall"])).toMatchObject({ code: 1, stderr: expect.stringContaining("stop it first") });
    await home.ovvi(["service", "install"]);
    const pid = servicePid(home);

    const kept = expect.stringContaining(`${home.at(".local/state/ovvi")}. Delete that folder`);
    const uninstalled = await home.run([home.at(".local/bin/ovvi"), "uninstall"]);
    expect(uninstalled).toMatchObject({ code: 0, stdout: kept, stderr: "" });
    const left = () =>
      [UNIT, ".cache/ovvi", ".local/bin/ovvi", ".claude/skills/ovvi", ".local/state/ovvi", ".config/ovvi"].filter(
        (path) => existsSync(home.at(path)),
      );
    expect([left(), home.read(".claude/settings.json")]).toEqual([[".local/state/ovvi", ".config/ovvi"], settings]);
    expect(home.list(".local/bin").filter((name) => name.startsWith("ovvi"))).toEqual([]);
    await until(() => !isAlive(pid), "the service to end");
    expect((await home.ovvi(["uninstall", "--purge"])).code).toBe(0);
    expect(left()).toEqual([".config/ovvi"]);
  });

  test.concurrent("--print hides a proxy's login, and says so", async () => {
    await using home = new Home();
    const env = { https_proxy: "http://me:secret@1@proxy:3128", ALL_PROXY: "secret@socks:1080" };
    const { stdout, stderr } = await home.ovvi(["service", "install", "--print"], { env });
    for (const line of ["https_proxy=http://***@proxy:3128", "ALL_PROXY=***@socks:1080"])
      expect(stdout).toContain(line);
    expect(stdout + stderr).not.toContain("secret");
    expect(stderr).toContain("the proxy's login");
  });

  test.concurrent("the service takes over, is restarted by an install, and is removed", async () => {
    await using home = new Home();
    fakeSystemctl(home);
    const status = () => home.ovvi(["service", "status", "--json"]);
    const byHand = await home.serve();
    const shim = home.read(".cache/ovvi/bin/ovvi");
    symlinkSync(home.at(".cache/ovvi/bin/ovvi"), home.at(".local/bin/ovvi"));
    const printed = await home.ovvi(["service", "install", "--print"]);
    expect(printed.stdout).toContain(`ExecStart=${home.at(".local/bin/ovvi")} serve --desk\n`);
    const before = await status();
    expect([before.code, before.json]).toMatchObject([3, { installed: false, listener: { pid: byHand.pid } }]);
    expect(home.read("asked")).toBe("");

    const installed = await home.ovvi(["service", "install"]);
    expect(installed).toMatchObject({ code: 0, stdout: expect.stringContaining("loginctl enable-linger") });
    expect((await byHand.done).code).toBe(0);
    expect(home.read(UNIT)).toBe(printed.stdout);
    expect(home.read("asked")).toContain(`enable ${home.at(UNIT)}`);
    expect(lstatSync(home.at(".local/bin/ovvi")).isFile()).toBe(true);
    expect(home.read(".cache/ovvi/bin/ovvi")).toBe(shim);
    const first = servicePid(home);
    const after = await status();
    expect([after.code, after.json]).toMatchObject([0, { running: true, pid: first, listener: { pid: first } }]);

    expect(await home.ovvi(["install"])).toMatchObject({ code: 0, stdout: expect.stringContaining("restarted") });
    const second = servicePid(home);
    expect(second).not.toBe(first);
    expect((await home.run([home.at(".cache/ovvi/bin/ovvi"), "info"])).code).toBe(0);

    expect((await home.ovvi(["service", "uninstall"])).stdout).toContain("removed");
    await until(() => !isAlive(second));
    expect(home.read(UNIT)).toBe("");
    expect(await home.ovvi(["service", "uninstall"])).toMatchObject({ code: 0, stderr: "" });
  });

  test.concurrent("an install leaves a stopped service stopped, and says how to start it", async () => {
    await using home = new Home();
    fakeSystemctl(home);
    home.write(UNIT, "");
    expect((await home.ovvi(["install"])).stdout).toContain("`ovvi service install` starts it");
    expect(servicePid(home)).toBe(0);
  });

  test.concurrent("a service that could not start leaves the running listener alone", async () => {
    await using home = new Home();
    const byHand = await home.serve();
    home.program("systemctl", "echo Failed to connect to bus >&2; exit 1");
    const refused = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
    expect(await home.ovvi(["service", "install"])).toMatchObject(refused("Failed to connect to bus"));
    fakeSystemctl(home);
    home.config("nonsense = 1");
    expect(await home.ovvi(["service", "install"])).toMatchObject(refused("config.toml"));
    expect([home.read(UNIT), byHand.child.exitCode]).toEqual(["", null]);
  });

  test.concurrent("the service follows a display that comes and goes after its start", async () => {
    await using home = new Home();
    fakeSystemctl(home);
    home.program("xclip", `printf '%s|%s|%s' "$DISPLAY" "$XAUTHORITY" "$OVVI_SERVICE$OTHER" > "$HOME/seen"`);
    const listener = await home.serve(["--desk"], AS_SERVICE);
    const copy = async () => (await home.ovvi(["copy"], { stdin: "x" })).code;
    expect(await copy()).toBe(1);
    home.write("variables", "DISPLAY=:7\nOTHER=1\nXAUTHORITY=$'/o\\'b c'\n");
    await until(() => listener.stdout.includes("changed DISPLAY, XAUTHORITY"));
    expect([await copy(), home.read("seen")]).toEqual([0, ":7|/o'b c|"]);
    home.write("variables", "");
    await until(async () => (await copy()) === 1);
  });

  test.concurrent("an old ssh is given fewer options, and one that rejects those too is not redialled", async () => {
    await using laptop = new Laptop();
    const { via } = await viaHost(laptop);
    const rejecting = (option) =>
      laptop.program(
        "ssh",
        `case "$*" in *${option}*) echo "command-line: line 0: Bad configuration option: ${option}" >&2; exit 255;; esac; exec ${via} sh`,
      );
    rejecting("SessionType");
    expect((await laptop.ovvi(["machine", "add", "box"])).code).toBe(0);
    rejecting("RemoteCommand");
    await laptop.listen();
    await until(async () => (await laptop.machine("box")).state === "incompatible");
  });

  test.concurrent("a key agent that comes late redials the machines that need a login", async () => {
    await using laptop = new Laptop();
    fakeSystemctl(laptop);
    const { via } = await viaHost(laptop);
    laptop.program(
      "ssh",
      `[ -n "$SSH_AUTH_SOCK" ] && exec ${via} sh; echo "Permission denied (publickey)." >&2; exit 255`,
    );
    expect((await laptop.ovvi(["machine", "add", "box"], { env: { SSH_AUTH_SOCK: "/agent" } })).code).toBe(0);
    laptop.listener = await laptop.serve(["--desk"], AS_SERVICE);
    await until(async () => (await laptop.machine("box")).state === "needs_login");
    laptop.write("variables", "SSH_AUTH_SOCK=/agent\n");
    await until(async () => (await laptop.machine("box")).state === "connected");
  });
});
