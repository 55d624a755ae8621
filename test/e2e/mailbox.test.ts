import { describe, expect, test } from "bun:test";
import { existsSync, linkSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { readOnlyBut, testInBubblewrap } from "../support/bubblewrap.ts";
import { Home, OVVI } from "../support/home.ts";
import { sharedLaptop } from "../support/laptop.ts";
import { age, deskRing, fields, requestOf, Slot } from "../support/slot.ts";
import { until } from "../support/wait.ts";

const PLANTS = {
  "a link": symlinkSync,
  "a hard link": linkSync,
  "a FIFO": (_outside, path) => Bun.spawnSync(["mkfifo", path]),
};

/** A clipboard that says it has begun, and then holds its request until the file `go` appears. */
function slowClipboard(home) {
  home.fileDesktop();
  home.program(
    "to-clipboard",
    'cat >> "$HOME/clipboard"; while [ -d "$HOME" ] && [ ! -e "$HOME/go" ]; do sleep 0.02; done',
  );
}

describe("a listener that keeps serving", () => {
  const home = sharedLaptop();

  /** Requests are heard in order, so once a later one is answered the listener has passed this one over. */
  async function expectLeft(slot) {
    expect((await new Slot(home, slot.mailbox).post(requestOf("info")).answer()).code).toBe(0);
    expect(slot.endings()).toEqual(["req", "ring"]);
  }

  const padded = (size) => requestOf("help", "x".repeat(size - requestOf("help", "").length));
  const withFields = (count) => requestOf("info", ...Array(count - 4).fill("--json"));

  test.each([
    ["an empty file", "", "not an ovvi request"],
    ["a truncated request", requestOf("info").slice(0, -2), "cut short"],
    ["a request with no folder", fields("ovvi-req", "1"), "cut short"],
    ["a foreign file", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0xff, 0]), "not an ovvi request"],
    ["a request one byte over 64 KiB", padded(65_537), "larger than 64 KiB"],
    ["a request of 65 fields", withFields(65), "more than 64 fields"],
    ["a newer version", fields("ovvi-req", "2", "/", "info"), "protocol 2"],
  ])("refuses %s, naming the cause", async (_name, request, cause) => {
    const answer = await new Slot(home).post(request).answer();
    expect(answer).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  });

  test("reads a request that is exactly at the limits", async () => {
    expect((await new Slot(home).post(padded(65_536)).answer()).stderr).toContain("unknown command");
    expect((await new Slot(home).post(withFields(64)).answer()).code).toBe(0);
  });

  test("refuses in JSON when a bad request asks for it", async () => {
    const newer = await new Slot(home).post(fields("ovvi-req", "10", "/", "info", "--json")).answer();
    expect(newer.json.error.code).toBe("protocol");
    expect((await home.ovvi(["--json", "help", "x".repeat(70_000)])).json.error.code).toBe("usage");
  });

  test("ignores unknown keys in a ring", async () => {
    const answer = await new Slot(home).post(requestOf("info"), deskRing() + fields("colour=red")).answer();
    expect(answer.code).toBe(0);
  });

  test("never takes a request older than 10 s", async () => {
    const slot = new Slot(home).write("ring", deskRing()).write("tmp", requestOf("info"));
    age(slot.path("tmp"), 11);
    await expectLeft(slot.move("tmp", "req"));
  });

  test("leaves a request from another host that shares the home", async () => {
    await expectLeft(new Slot(home).post(requestOf("info"), deskRing("another-host")));
  });

  test("leaves a request whose name is not an id", async () => {
    await expectLeft(new Slot(home, "rpc", crypto.randomUUID().toUpperCase()).post(requestOf("info")));
  });

  describe.each(["rpc", "sandbox"])("in %s/", (mailbox) => {
    describe.each(Object.entries(PLANTS))("%s", (_name, plant) => {
      const notPlain = expect.stringContaining("is not a regular file with one link");

      function planted(ending, contents) {
        const slot = new Slot(home, mailbox);
        const outside = `outside/${slot.id}`;
        plant(home.write(outside, contents), slot.path(ending));
        return { slot, outside };
      }

      test("as the request is refused unread", async () => {
        const { slot, outside } = planted("tmp", requestOf("info"));
        const answer = await slot.write("ring", deskRing()).move("tmp", "req").answer();
        expect(answer).toMatchObject({ code: 2, stdout: "", stderr: notPlain });
        expect(home.read(outside)).toBe(requestOf("info"));
      });

      test("as the input is refused unread", async () => {
        const { slot, outside } = planted("in", "secret");
        expect(await slot.post(requestOf("copy")).answer()).toMatchObject({ code: 1, stderr: notPlain });
        expect([home.read("clipboard"), home.read(outside)]).toEqual(["", "secret"]);
      });

      test("as the ring counts as no ring", async () => {
        await expectLeft(planted("ring", deskRing()).slot.write("tmp", requestOf("info")).move("tmp", "req"));
      });

      test.each(["run", "out", "exit"])("where .%s goes is replaced, not written through", async (ending) => {
        const { slot, outside } = planted(ending, "precious");
        expect((await slot.post(requestOf("info", "--json")).answer()).json.protocol).toBe(1);
        expect(home.read(outside)).toBe("precious");
      });
    });
  });
});

describe.concurrent("by itself", () => {
  test("calls at once each get their own answer, and leave the mailbox empty", async () => {
    await using home = await Home.serving();
    const names = Array.from({ length: 20 }, (_, at) => `command-${at}`);
    const answers = await Promise.all(names.map((name) => home.ovvi([name])));
    expect(answers.map(({ stderr }) => /command-\d+/.exec(stderr)?.[0])).toEqual(names);
    expect(home.mail()).toEqual([]);
  });

  test("a listener that starts late takes a waiting request, and makes the mailboxes private", async () => {
    await using home = new Home();
    const slot = new Slot(home).post(requestOf("info"));
    await home.serve();
    expect((await slot.answer()).code).toBe(0);
    for (const name of ["rpc", "sandbox"]) expect(statSync(home.at(`.cache/ovvi/${name}`)).mode & 0o777).toBe(0o700);
  });

  test("the sweep removes what is over an hour old, and follows no link", async () => {
    await using home = new Home();
    const kept = new Slot(home).write("out", "");
    age(kept.path("out"), 3500);
    const outside = home.write("outside/file", "precious");
    for (const mailbox of ["rpc", "sandbox"]) {
      const slot = new Slot(home, mailbox);
      for (const ending of ["tmp", "req", "ring", "dead", "run", "exit", "out.0a1b2c3d.tmp"]) slot.write(ending, "");
      symlinkSync(home.at("outside"), slot.path("in"));
      mkdirSync(slot.path("out"));
      for (const ending of slot.endings()) age(slot.path(ending), 3700);
    }
    age(outside, 3700);
    age(home.write(".cache/ovvi/presence/gone.1", "{}"), 3700);
    await home.serve();
    expect(home.mail()).toEqual([`${kept.id}.out`]);
    expect(home.list(".cache/ovvi/presence")).not.toContain("gone.1");
    expect(home.read("outside/file")).toBe("precious");
  });

  test("a cache folder that is deleted under the listener comes back, shim and all", async () => {
    await using home = await Home.serving();
    rmSync(home.at(".cache"), { recursive: true });
    expect((await home.ovvi(["--pane", "desk", "info"])).code).toBe(0);
    await until(() => existsSync(home.at(".cache/ovvi/bin/ovvi")) && existsSync(home.at(".cache/ovvi/sandbox")));
    expect((await home.run([home.at(".cache/ovvi/bin/ovvi"), "info"])).code).toBe(0);
  });

  test("a listener killed mid-request restarts as it is, and does not run the request again", async () => {
    await using home = new Home();
    slowClipboard(home);
    const first = await home.serve();
    const call = home.ovvi(["copy"], { stdin: "once" });
    await until(() => home.read("clipboard"));
    await first.stop("SIGKILL");
    home.write("go", "");
    await home.serve();
    expect(await call).toMatchObject({ code: 1, stderr: expect.stringContaining("the listener restarted") });
    expect((await home.ovvi(["copy"], { stdin: ", next" })).code).toBe(0);
    expect(home.read("clipboard")).toBe("once, next");
    expect(home.mail()).toEqual([]);
    expect(home.list(".cache/ovvi/presence")).toHaveLength(1);
  });

  test("what killed clients leave disturbs no call, and is swept", async () => {
    await using home = new Home();
    slowClipboard(home);
    const listener = await home.serve();
    new Slot(home).write("in", "half");
    new Slot(home).write("ring", deskRing()).write("tmp", "ovvi-r");
    const client = home.spawn([OVVI, "copy"], { stdin: "orphan" });
    await until(() => home.read("clipboard"));
    await client.stop("SIGKILL");
    home.write("go", "");
    await until(() => home.mail().some((name) => name.endsWith(".exit")));
    expect((await home.ovvi(["info"])).code).toBe(0);

    await listener.stop();
    for (const name of home.mail()) age(home.at(`.cache/ovvi/rpc/${name}`), 3700);
    await home.serve();
    expect(home.mail()).toEqual([]);
  });

  test("no answer is written for a client that has given up", async () => {
    await using home = new Home();
    slowClipboard(home);
    const listener = await home.serve();
    const client = home.spawn([OVVI, "copy"], { stdin: "text" });
    await until(() => home.read("clipboard"));
    await client.stop("SIGINT");
    home.write("go", "");
    await until(() => listener.stdout.includes("copy  ok"));
    expect(home.mail()).toEqual([]);
  });
});

describe("on a full disk", () => {
  /** Runs a script beside a listener, with the mailbox on a small disk of its own. */
  async function onSmallDisk(home, script) {
    mkdirSync(home.at(".cache/ovvi/rpc"), { recursive: true });
    const mounts = ["--bind", home.path, home.path, "--size", "262144", "--tmpfs", home.at(".cache/ovvi/rpc")];
    const whole = `"$0" serve --desk > served & trap 'kill $!; wait' EXIT
      until grep -qs listening served; do sleep 0.02; done
      ${script}`;
    return home.spawn([...readOnlyBut(...mounts), "sh", "-c", whole, OVVI]).done;
  }
  const FILL = 'cat /dev/zero > "$HOME/.cache/ovvi/rpc/ballast" 2>/dev/null';

  testInBubblewrap("a call exits 5 naming the cause, and works again once there is room", async () => {
    await using home = new Home();
    const script = `${FILL}; "$0" info; echo $?; ls .cache/ovvi/rpc; rm .cache/ovvi/rpc/ballast; "$0" info`;
    expect(await onSmallDisk(home, script)).toMatchObject({
      stdout: expect.stringMatching(/^5\nballast\nagents:/),
      stderr: expect.stringContaining("no space left"),
    });
  });

  testInBubblewrap("a command that has run is still answered when the disk fills meanwhile", async () => {
    await using home = new Home();
    home.fileDesktop();
    // The link holds one block that the listener frees, as when the client's first sign of life gets that block.
    home.program("to-notified", `cd "$HOME/.cache/ovvi/rpc"; ln *.ring held; ${FILL}; true`);
    const result = await onSmallDisk(home, '"$0" --timeout 3 notify hi --json');
    expect(result.json).toMatchObject({ notified: true });
  });
});
