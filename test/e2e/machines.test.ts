import { describe, expect, test } from "bun:test";
import { existsSync, readlinkSync, renameSync } from "node:fs";
import manifest from "../../package.json";
import { Home, OVVI } from "../support/home.ts";
import { addHost, BIN, machine, untilState, wrapper } from "../support/machines.ts";
import { isAlive } from "../support/process.ts";
import { cachedBinary, viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const nameOn = async (host: Home) => (await host.ovvi(["info", "--json"])).json.machine;
const refusal = (code: string, text: string) => ({ json: { error: { code, message: expect.stringContaining(text) } } });

describe.concurrent("the machine verbs", () => {
  test("add, rename, retry and remove with a listener, and across its restart", async () => {
    await using laptop = new Home();
    const host = await viaHost(laptop);
    const listener = await laptop.serve();
    const { json: added } = await addHost(laptop, "box", host);
    const { id } = added;
    const entry = { id, name: "box", target: null, via: host.via, state: "connected", reason: null };
    const link = { version: manifest.version, rtt_ms: expect.any(Number) };
    expect(added).toMatchObject({ ...entry, shim: host.at(`${BIN}/ovvi`) });
    expect((await machine(laptop, "list")).json).toEqual([{ ...entry, ...link }]);
    expect((await host.run([host.at(".local/bin/ovvi"), "info", "--json"])).json.machine).toBe("box");
    expect((await host.run([host.at(".local/bin/ovvi-edit"), "."])).stderr).toContain(`cannot edit ${host.path}:`);

    expect((await machine(laptop, "rename", "BOX", "büro")).json).toMatchObject({ id, name: "büro" });
    expect(await nameOn(host)).toBe("büro");
    await listener.stop();
    await laptop.serve();
    expect(await untilState(laptop, "connected")).toMatchObject([{ id, name: "büro" }]);
    expect(await nameOn(host)).toBe("büro");
    expect((await laptop.ovvi(["machine", "retry", id])).stdout).toStartWith("büro is connected (ovvi ");

    expect((await machine(laptop, "remove", id)).json).toEqual({ id, name: "büro", left: null, undone: [], kept: [] });
    expect([host.list(".cache"), host.list(".local/bin")]).toEqual([[], []]);
    expect((await laptop.ovvi(["machine", "list"])).stdout).toStartWith("No machines yet");
  });

  test("work with no listener, and say that none runs", async () => {
    await using laptop = new Home();
    const host = await viaHost(laptop);
    const { stdout } = await laptop.ovvi(["machine", "add", "box", "--via", host.via]);
    expect(stdout).toMatch(/^box is added .*\n(.*\n)?Set up an agent there.*\nNo listener is running/);
    await laptop.run(["sh", "-c", /copilot\): (.*)/.exec(stdout)[1]]);
    expect(host.list(".claude/skills")).toEqual(["ovvi"]);
    expect(await machine(laptop, "add", "again", "--via", host.via)).toMatchObject(refusal("failed", "host as box"));
    expect((await machine(laptop, "rename", "box", "crate")).code).toBe(0);
    expect((await laptop.ovvi(["machine", "list"])).stdout).toBe("crate  connecting  no listener is running\n");
    expect((await laptop.ovvi(["machine", "retry", "crate"])).stdout).toStartWith("crate answers");
    expect((await machine(laptop, "remove", "crate")).json).toMatchObject({ left: null });
    expect([host.list(".cache"), (await machine(laptop, "list")).json]).toEqual([[], []]);
  });

  test("refuse bad names, taken names, unknown machines and a host twice", async () => {
    await using laptop = new Home();
    const [one, two] = [await viaHost(laptop), await viaHost(laptop)];
    await laptop.serve();
    await Promise.all([addHost(laptop, "one", one), addHost(laptop, "two", two)]);
    const add = (name: string, via = "false") => ["add", name, "--via", via];
    const cases: [string[], string, string][] = [
      [add(""), "bad_argument", "up to 63"],
      [add("a b\x1b"), "bad_argument", "up to 63"],
      [add("x".repeat(64)), "bad_argument", "up to 63"],
      [add("ONE"), "bad_argument", "already"],
      [add("alias", `env ${one.via}`), "failed", "same host as one"],
      [add("self", "env"), "failed", "same host as this listener"],
      [add("x", " "), "usage", "empty"],
      [[...add("x"), "target"], "usage", "not both"],
      [[...add("x"), "--binary", "absent"], "bad_argument", "not a file"],
      [["rename", "one", "Two"], "bad_argument", "already"],
      [["rename", "one", "a/b"], "bad_argument", "up to 63"],
      [["remove", "three"], "bad_argument", "no machine three"],
      [["retry", "three"], "bad_argument", "no machine three"],
    ];
    for (const [args, code, text] of cases) expect(await machine(laptop, ...args)).toMatchObject(refusal(code, text));
    expect(await untilState(laptop, "connected")).toHaveLength(2);
    expect(await nameOn(one)).toBe("one");
  });

  for (const listening of [true, false]) {
    test(`a failed or interrupted add saves nothing, ${listening ? "with" : "without"} a listener`, async () => {
      await using laptop = new Home();
      if (listening) await laptop.serve();
      laptop.program("refuse", "echo no such container >&2; exit 1");
      expect(await machine(laptop, "add", "box", "--via", "refuse")).toMatchObject({
        code: 1,
        ...refusal("failed", "cannot connect to box: no such container"),
      });
      laptop.program("hang", 'echo $$ > "$HOME/hung"; exec sleep 60');
      const adding = laptop.spawn([OVVI, "machine", "add", "box", "--via", "hang"]);
      const pid = Number(await until(() => laptop.read("hung")));
      expect(await adding.stop("SIGINT")).not.toBe(0);
      await until(() => !isAlive(pid), "the dial to end");
      expect((await machine(laptop, "list")).json).toEqual([]);
    });
  }
});

test("a machine whose cache is deleted heals by itself, and sends the person's verbs to the listener's computer", async () => {
  await using laptop = new Home();
  const host = await viaHost(laptop);
  await laptop.serve();
  await addHost(laptop, "box", { via: `${host.via} BUN_BE_BUN=1` });
  renameSync(host.at(".cache"), host.at("trash"));
  await untilState(laptop, "connected");
  expect((await host.run([host.at(".local/bin/ovvi"), "--version"])).code).toBe(0);
  expect(host.list(".cache/ovvi/relays")).toHaveLength(1);
  for (const verb of [["inbox"], ["answer", "1", "yes"], ["log"], ["machine", "list"]]) {
    expect(await host.ovvi(verb)).toMatchObject({ code: 3, stderr: expect.stringContaining("on another computer") });
  }
});

test("a machine whose binary is deleted is not called connected until it has one again", async () => {
  await using laptop = new Home();
  const host = await viaHost(laptop, false);
  // A hard link or a copy, unlike a symbolic link, is the relay's own binary.
  const binary = host.at(await cachedBinary());
  await host.run(["sh", "-c", `mkdir -p ${BIN} && { ln "$0" "$1" || cp "$0" "$1"; }`, OVVI, binary]);
  await laptop.serve();
  await addHost(laptop, "box", host);
  renameSync(host.at(".cache"), host.at("trash"));
  await until(async () => (await machine(laptop, "list")).json[0].reason?.includes("binary was deleted"));
  await until(() => host.list(BIN).some((name) => name.startsWith("upload.")), "a new upload");
});

describe.concurrent("removing a machine", () => {
  test("undoes each agent's setup, wherever it was written, and keeps ovvi while one cannot be undone", async () => {
    await using laptop = new Home();
    const host = await viaHost(laptop);
    await addHost(laptop, "box", host);
    host.write(".config/opencode/opencode.json", "{ never set up, and broken");
    await host.ovvi(["setup", "claude", "--write"]);
    await host.ovvi(["setup", "codex", "--write"], { env: { CODEX_HOME: host.at("work") } });
    const hooks = host.read("work/hooks.json");
    host.write("work/hooks.json", `${hooks} broken`);
    expect((await laptop.ovvi(["machine", "remove", "box"])).stdout).toMatch(
      /^box is removed.\n.*stays there: .*hooks.json, so nothing is changed/,
    );
    expect(host.read(".claude/settings.json")).toContain("hook claude");

    host.write("work/hooks.json", hooks);
    await addHost(laptop, "box", host);
    expect((await machine(laptop, "remove", "box")).json).toMatchObject({ left: null, undone: ["claude", "codex"] });
    expect(host.read(".claude/settings.json") + host.read(".claude.json")).not.toContain("ovvi");
    expect(host.read("work/hooks.json") + host.read("work/config.toml")).not.toContain("ovvi");
    expect([host.list(".cache"), host.list("work/skills")]).toEqual([[], []]);
  });

  test("keeps ovvi there until the last listener leaves", async () => {
    await using first = new Home();
    await using second = new Home();
    const host = await viaHost(first);
    await addHost(first, "box", host);
    await addHost(second, "box", host);
    expect((await machine(first, "remove", "box")).json.left).toBe("another listener uses it");
    expect((await host.run([host.at(".local/bin/ovvi"), "--version"])).code).toBe(0);
    expect((await machine(second, "remove", "box")).json.left).toBeNull();
    expect(host.list(".cache")).toEqual([]);
  });

  test("leaves a listener on the host itself at work", async () => {
    await using laptop = new Home();
    const host = await viaHost(laptop);
    await host.serve();
    await addHost(laptop, "box", host);
    expect((await laptop.ovvi(["machine", "remove", "box"])).stdout).toMatch(
      /stays there: another listener uses it.\n.*`ovvi uninstall` there/,
    );
    expect(readlinkSync(host.at(".local/bin/ovvi"))).toBe(host.at(`${BIN}/ovvi`));
    expect(await nameOn(host)).toStartWith("This ");
  });

  test("leaves the binaries that a person put there", async () => {
    await using laptop = new Home();
    const host = await viaHost(laptop);
    host.write(`${BIN}/ovvi-linux-arm64`, wrapper("theirs"), 0o755);
    host.write(".local/bin/ovvi", wrapper("theirs"), 0o755);
    await addHost(laptop, "box", host);
    expect((await machine(laptop, "remove", "box")).json.left).toBeNull();
    expect([host.list(".cache/ovvi"), host.list(BIN)]).toEqual([["bin"], ["ovvi-linux-arm64"]]);
    expect(host.read(".local/bin/ovvi")).toBe(wrapper("theirs"));
  });

  test("forgets one that cannot be reached, and says what stays", async () => {
    await using laptop = new Home();
    const host = await viaHost(laptop);
    laptop.program("hop", `exec ${host.via} "$@"`);
    await addHost(laptop, "box", { via: "hop" });
    laptop.program("hop", "echo no route >&2; exit 255");
    expect(await machine(laptop, "retry", "box")).toMatchObject(refusal("failed", "no route"));
    expect((await machine(laptop, "remove", "box")).json.left).toBe("it could not be reached (no route)");
    expect(existsSync(host.at(`${BIN}/ovvi`))).toBe(true);
    expect((await machine(laptop, "list")).json).toEqual([]);
  });
});
