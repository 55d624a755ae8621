import { describe, expect, test } from "bun:test";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { readOnlyBut, testInBubblewrap } from "../support/bubblewrap.ts";
import { Home, OVVI, ROOT } from "../support/home.ts";
import type { Launch, Result } from "../support/process.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

function byStep({ code, json }: Result) {
  expect(json.ok).toBe(code === 0);
  return { code, ...Object.fromEntries(json.steps.map((finding: { step: string }) => [finding.step, finding])) };
}

const doctor = async (home: Home, launch?: Launch) => byStep(await home.ovvi(["doctor", "--json"], launch));
const found = (status: string, detail = "", fix?: string) => ({
  status,
  detail: expect.stringContaining(detail),
  ...(fix && { fix: expect.stringContaining(fix) }),
});

describe.concurrent("doctor on the listener's computer", () => {
  test("passes in a pane and outside, without copying or notifying", async () => {
    await using home = new Home();
    home.fileDesktop();
    const herdr = await home.herdr();
    await home.serve();
    const { code, stdout } = await home.ovvi(["doctor"], herdr.inPane());
    expect(code).toBe(0);
    expect(stdout.match(/^\w+ {2,}\w+/gm)).toEqual(
      ["mailbox", "herdr", "shim", "store", "listener", "sandbox", "versions", "config", "clipboard", "notifier"].map(
        (s) => `ok  ${s}`,
      ),
    );
    expect(await doctor(home)).toMatchObject({ code: 0, herdr: found("skip"), clipboard: found("ok", "to-clipboard") });
    expect((await home.journal()).map(({ pane }) => pane)).toEqual(["w1:p1", "desk", "desk", "desk"]);
    expect([home.read("clipboard"), home.read("notified"), home.mail()]).toEqual(["", "", []]);
    expect((await home.ovvi(["inbox", "--json"])).json.notifications).toEqual([]);

    expect(stdout).toContain("`ovvi doctor --notify`");
    expect(byStep(await home.ovvi(["doctor", "--notify", "--json"])).notification).toMatchObject(found("ok"));
    expect(home.read("notified")).toContain("A test from ovvi doctor");

    expect(await doctor(home, herdr.inPane("w1:p9"))).toMatchObject({
      code: 1,
      herdr: found("fail", "no pane w1:p9"),
      listener: found("ok"),
    });
  });

  test("names a herdr that the listener cannot reach", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    await herdr.kill();
    await home.serve();
    expect(await doctor(home, herdr.inPane())).toMatchObject({ code: 1, herdr: found("fail"), listener: found("ok") });
  });

  test("reports the listener's desktop and not the shell's", async () => {
    await using home = new Home();
    for (const program of ["wl-copy", "notify-send"]) home.program(program, "exit 1");
    const display = { env: { WAYLAND_DISPLAY: "wayland-0" } };
    home.config('[[clipboard]]\nrun = ["own-copy"]');
    home.write("elsewhere/own-copy", "#!/bin/sh\n", 0o755);
    const listener = await home.serve([]);
    const { code, stdout } = await home.ovvi(["doctor"], { env: { PATH: home.at("elsewhere") } });
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /FAIL +clipboard +the listener would use own-copy, which is not on its PATH\n +fix: install/,
    );
    expect(stdout).toMatch(/warn +desk .*\n +fix: .*serve --desk/);

    home.config("");
    expect(await doctor(home, display)).toMatchObject({ code: 1, clipboard: found("fail"), notifier: found("fail") });
    await listener.stop();
    await home.serve([], display);
    expect(await doctor(home)).toMatchObject({ code: 0, notifier: found("ok", "notify-send") });
  });

  test("warns of notifications that are off, and fails a config that has gone bad", async () => {
    await using home = new Home();
    home.fileDesktop("notifications = false");
    await home.serve();
    expect(await doctor(home)).toMatchObject({ code: 0, notifier: found("warn", "only to the inbox") });
    home.config("\nnotifcations = true");
    expect(await doctor(home)).toMatchObject({ code: 1, config: found("fail", "line 2: notifcations") });
  });

  test("with no listener, says how to start one and what would stop it", async () => {
    await using home = new Home();
    home.config("notifications = 1");
    expect(await doctor(home)).toMatchObject({
      code: 1,
      listener: found("fail", "no listener", "ovvi serve"),
      config: found("fail", "line 1"),
    });
    expect(home.mail()).toEqual([]);
  });

  test("finds the damaged store that stops serve, and their advice works", async () => {
    await using home = new Home();
    await home.ovvi(["inbox"]);
    const path = home.at(".local/state/ovvi/ovvi.sqlite");
    copyFileSync(path, `${path}.format-1`);
    // The first page stays whole, so the store still opens.
    writeFileSync(path, readFileSync(path).fill(0xff, statSync(path).size - 4096));
    const { store } = await doctor(home);
    expect(store).toMatchObject(found("fail", "is damaged", "format-1"));
    expect(await home.ovvi(["serve"])).toMatchObject({ code: 1, stderr: expect.stringContaining(store.fix) });
    await home.run(["sh", "-c", /`(.*)`/.exec(store.fix)[1]]);
    expect((await doctor(home)).store).toMatchObject(found("ok"));

    writeFileSync(path, "no database");
    await home.run(["sh", "-c", /`(.*)`/.exec((await home.ovvi(["serve"])).stderr)[1]]);
    await home.serve();
  });

  test("stops at a mailbox that cannot be written", async () => {
    await using home = new Home();
    home.write(".cache", "a file");
    expect(await doctor(home)).toEqual({
      code: 1,
      mailbox: { step: "mailbox", ...found("fail", "cannot write", home.at(".cache/ovvi/sandbox")) },
    });
  });

  testInBubblewrap("passes in a sandbox that grants only its mailbox", async () => {
    await using home = new Home();
    home.fileDesktop();
    await home.serve();
    const sandbox = home.at(".cache/ovvi/sandbox");
    const result = await home.run([...readOnlyBut("--bind", sandbox, sandbox), OVVI, "doctor", "--json"]);
    expect(byStep(result)).toMatchObject({ code: 0, mailbox: found("warn", sandbox), sandbox: found("ok") });
  });

  test("accepts a listener that knows only protocol 1, and says what it could not check", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    const listener = home.spawn([`${ROOT}/test/sh/listener.sh`]);
    await until(() => listener.stdout.includes("listening"));
    expect(await doctor(home, herdr.inPane())).toMatchObject({
      code: 0,
      listener: found("ok", "protocol 1"),
      versions: found("warn", "not checked"),
    });
  });

  test("its command is in no list", async () => {
    await using home = await Home.serving();
    expect((await home.ovvi(["checkup"])).code).toBe(0);
    for (const word of ["help", "info", "--help"]) {
      const { stdout } = await home.ovvi([word]);
      expect(stdout).toContain("notify");
      expect(stdout).not.toContain("checkup");
    }
  });
});

describe.concurrent("doctor with a remote machine", () => {
  test("proves the link from both ends, and tells the machine no secret", async () => {
    await using laptop = new Home();
    const [host, other] = [await viaHost(laptop), await viaHost(laptop)];
    const herdr = await host.herdr();
    using ntfy = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => Response.json({ success: true }) });
    laptop.config(`releases_url = "${ntfy.url}SECRET"
[[clipboard]]
run = ["${laptop.program("SECRET/paste", "")}", "SECRET"]
env = { KEY = "SECRET" }
[push]
url = "${ntfy.url}SECRET"
token = "SECRET"`);
    await laptop.serve();
    await laptop.ovvi(["machine", "add", "SECRET", "--via", other.via]);
    await laptop.ovvi(["machine", "add", "box", "--via", host.via]);
    expect(await doctor(laptop)).toMatchObject({ code: 0, link: found("ok", "box is connected"), push: found("ok") });
    expect(await doctor(host, herdr.inPane())).toMatchObject({
      code: 0,
      herdr: found("ok"),
      sandbox: found("ok"),
      link: found("ok", "connected as box"),
      clipboard: found("ok", "paste"),
    });

    laptop.config("SECRET = 1");
    const { stdout, json } = await host.ovvi(["checkup", "--json"]);
    expect(json).toMatchObject({ push: true, config_fault: expect.stringContaining("has an error") });
    expect(stdout).not.toContain("SECRET");
  });

  test("names a link that is down, at both ends", async () => {
    await using laptop = new Home();
    laptop.fileDesktop();
    const host = await viaHost(laptop);
    laptop.program("hop", `exec ${host.via} "$@"`);
    await laptop.ovvi(["machine", "add", "box", "--via", "hop"]);
    laptop.program("hop", "echo no route >&2; exit 255");
    const listener = await laptop.serve();
    await until(() => listener.stdout.includes("no route"));
    expect(await doctor(laptop)).toMatchObject({ code: 1, link: found("fail", "no route", "machine retry box") });
    expect(await doctor(host)).toMatchObject({ code: 1, link: found("fail", "added to a listener", "ovvi doctor") });
  });
});
