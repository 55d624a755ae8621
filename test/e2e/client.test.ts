import { describe, expect, test } from "bun:test";
import { hostname } from "node:os";
import manifest from "../../package.json";
import { Home, OVVI } from "../support/home.ts";
import { sharedLaptop } from "../support/laptop.ts";
import { age, fields, Slot } from "../support/slot.ts";
import { until } from "../support/wait.ts";

const DESK = ["--pane", "desk"];

describe("with a listener on the desk", () => {
  const home = sharedLaptop();

  test("info describes the listener, as sorted JSON or as sorted lines", async () => {
    const { json, stdout } = await home.ovvi(["info", "--json"]);
    expect(json).toMatchObject({ app: manifest.version, protocol: 1, machine: expect.stringMatching(/^This /) });
    const keys = ["agents", "app", "appearance", "capabilities", "commands", "machine", "protocol"];
    expect(Object.keys(json)).toEqual(keys);
    expect(stdout).toBe(`${JSON.stringify(json)}\n`);
    expect((await home.ovvi(["info"])).stdout.match(/^\w+(?=:)/gm)).toEqual(keys);
  });

  test("help lists the commands that info names, and no command means help", async () => {
    const { commands } = (await home.ovvi(["--json"])).json;
    expect(commands.map(({ name }) => name)).toEqual((await home.ovvi(["info", "--json"])).json.commands);
    expect(commands).toContainEqual({ name: "status", usage: "status [--watch]", summary: expect.any(String) });
    const bare = await home.ovvi([]);
    expect(bare).toEqual(await home.ovvi(["help"]));
    for (const { usage } of commands) expect(bare.stdout).toContain(usage);
  });

  test("help and --help explain one command alike", async () => {
    const help = await home.ovvi(["help", "notify"]);
    expect(help.stdout).toStartWith("usage: ovvi notify <title> [<body>] [--pane <pane>]\n");
    expect(await home.ovvi(["notify", "--help"])).toEqual(help);
    const { json } = await home.ovvi(["help", "copy", "--json"]);
    expect(Object.keys(json)).toEqual(["help", "name", "summary", "usage"]);
  });

  test("--json counts before the command and among its arguments", async () => {
    for (const words of ["--json help copy", "help --json copy", "--timeout=5 --json --pane desk help copy"]) {
      expect((await home.ovvi(words.split(" "))).json.name).toBe("copy");
    }
  });

  test("after --, words that look like options are text", async () => {
    const { code, stdout } = await home.ovvi(["notify", "--", "--json", "--help"]);
    expect(code).toBe(0);
    expect(stdout).toStartWith("notified: true\n");
    expect(home.read("notified")).toStartWith("--json|--help|");
  });

  test.each([
    ["nonsense", "unknown_command", "`ovvi help` lists them"],
    ["help nonsense", "unknown_command", '"nonsense"'],
    ["--nonsense info", "usage", "unknown option --nonsense"],
    ["info --timeout 5", "usage", "--timeout goes before the command"],
    ["info extra", "usage", 'unexpected argument "extra"'],
    ["notify", "usage", "<title> is missing"],
    ["notify hi --pane", "usage", "--pane needs a value"],
    ["notify hi --pane desk:1 --pane desk:2", "usage", "--pane is given twice"],
    ["--pane", "usage", "--pane needs a pane"],
    ["--timeout 1.5 info", "usage", "--timeout needs a whole number"],
    ["status extra", "usage", "status does not take extra"],
    ["--pane desk log", "usage", "log takes no --pane"],
    ["log --nonsense", "usage", "unknown option --nonsense"],
    ["log --refused=no", "usage", "--refused takes no value"],
    ["log --from x", "usage", "--from needs a whole number"],
    ["inbox extra", "usage", "unexpected argument extra"],
  ])("`ovvi %s` exits 2 as %s", async (words, code, message) => {
    const result = await home.ovvi(["--json", ...words.split(" ")]);
    expect(result.code).toBe(2);
    expect(result.json).toEqual({ error: { code, message: expect.stringContaining(message) } });
    expect(result.stderr).toBe(`ovvi: ${result.json.error.message}\n`);
  });

  test("without --json an error prints nothing on standard output", async () => {
    expect(await home.ovvi(["nonsense"])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/^ovvi: unknown/),
    });
  });

  test("only copy reads standard input", async () => {
    const script = '"$0" info >/dev/null && "$0" copy --help >/dev/null && "$0" copy --json';
    expect((await home.run(["sh", "-c", script, OVVI], { stdin: "kept" })).json).toEqual({ bytes: 4 });
    expect(home.read("clipboard")).toBe("kept");
  });

  test("copy stops reading an endless input, and it is refused", async () => {
    const { code, json } = await home.run(["sh", "-c", 'yes | "$0" copy --json', OVVI]);
    expect(code).toBe(1);
    expect(json.error).toEqual({ code: "bad_argument", message: "standard input is larger than 1 MiB" });
  });

  test("a .env or bunfig.toml in the current folder is not loaded", async () => {
    home.write("repo/.env", "HERDR_PANE_ID=w9:p9\n");
    home.write("repo/bunfig.toml", 'preload = ["./preload.js"]\n');
    home.write("repo/preload.js", "process.exit(99);\n");
    const { code, stdout } = await home.ovvi(["status", "--json"], { cwd: home.at("repo") });
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining('"pane":"desk"') });
  });

  test("a caller's XDG folders and TMPDIR need not be the listener's", async () => {
    const env = { XDG_CACHE_HOME: home.at("c"), XDG_STATE_HOME: home.at("s"), TMPDIR: home.at("t") };
    expect((await home.ovvi(["info"], { env })).code).toBe(0);
  });

  test("status finds the desk open, and sends no request", async () => {
    const before = await home.journal();
    expect(await home.ovvi(["status"])).toMatchObject({ code: 0, stdout: "Open in Ovvi, not shown\n" });
    const status = { open: true, pane: "desk", protocol: 1, remote: false, session: "desk", shown: false };
    expect((await home.ovvi(["status", "--json"])).json).toEqual(status);
    expect(await home.journal()).toEqual(before);
  });
});

describe.concurrent("with no listener", () => {
  test("a request that nobody takes exits 3 and is withdrawn", async () => {
    await using home = new Home();
    const { code, json } = await home.ovvi([...DESK, "copy", "--json"], { stdin: "text" });
    expect([code, json.error.code]).toEqual([3, "no_ovvi"]);
    expect(home.mail()).toEqual([]);
  });

  test("help is printed when no listener takes the request", async () => {
    await using home = new Home();
    const asked = await home.ovvi([...DESK, "open", "--help"]);
    expect(asked).toMatchObject({ code: 0, stdout: expect.stringContaining("usage: ovvi open") });
  });

  test("a request that is taken but not answered exits 4", async () => {
    await using home = new Home();
    const call = home.ovvi([...DESK, "--timeout", "1", "info", "--json"]);
    (await Slot.posted(home)).move("req", "run");
    const { code, json } = await call;
    expect([code, json.error.code]).toEqual([4, "timeout"]);
    expect(home.mail()).toEqual([]);
  });

  test("a caller with no pane exits 5 and learns of the desk", async () => {
    await using home = new Home();
    const { code, json } = await home.ovvi(["info", "--json"]);
    expect([code, json.error]).toEqual([5, { code: "no_herdr", message: expect.stringContaining("--pane desk") }]);
  });

  test("--version, --help and a verb's --help still answer", async () => {
    await using home = new Home();
    const version = `ovvi ${manifest.version}\n# ovvi-cli 1.${manifest.ovviRevision}\n`;
    expect(await home.ovvi(["--version"])).toMatchObject({ code: 0, stdout: version });
    const { stdout } = await home.ovvi(["--help"]);
    for (const name of ["notify", "copy", "status", "serve", "log", "inbox"]) expect(stdout).toContain(`\n  ${name} `);
    expect((await home.ovvi(["serve", "--help"])).stdout).toStartWith("usage: ovvi serve [--desk]");
  });

  test("the request holds the folder and the command, without the client's options", async () => {
    await using home = new Home();
    const call = home.ovvi(["--json", ...DESK, "--timeout", "20", "new-command", "", "two\nlines", "--pane", "w1:p2"]);
    const slot = await Slot.posted(home);
    const sent = ["new-command", "--json", "", "two\nlines", "--pane", "w1:p2"];
    expect(slot.read("req")).toBe(fields("ovvi-req", "1", home.path, ...sent));
    expect(slot.read("ring")).toBe(fields("ovvi-ring", "1", `host=${hostname()}`, "pane=desk", "timeout=20"));
    slot.reply("7\nfirst\nsecond\n", "out\n");
    expect(await call).toMatchObject({ code: 7, stdout: "out\n", stderr: "first\nsecond\n" });
    expect(home.mail()).toEqual([]);
  });

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ] as const)("%s removes the client's files", async (signal, code) => {
    await using home = new Home();
    const client = home.spawn([OVVI, ...DESK, "copy"], { stdin: "text" });
    expect((await Slot.posted(home)).endings()).toEqual(["in", "req", "ring"]);
    expect(await client.stop(signal)).toBe(code);
    expect(home.mail()).toEqual([]);
  });

  const large = "0123456789abcdef\n".repeat(60_000);

  test("a reader that starts late gets every byte of a large answer", async () => {
    await using home = new Home();
    const script = '"$0" --pane desk info | { until [ -e go ]; do sleep 0.05; done; cat; }';
    const { done } = home.spawn(["sh", "-c", script, OVVI]);
    (await Slot.posted(home)).reply("0\n", large);
    await until(() => home.mail().length === 0);
    home.write("go", "");
    expect((await done).stdout === large).toBe(true);
  });

  test("a closed pipe ends the client quietly", async () => {
    await using home = new Home();
    const call = home.run(["sh", "-c", '{ "$0" --pane desk info; echo $? > code; } | head -c 4', OVVI]);
    (await Slot.posted(home)).reply("0\n", large);
    expect(await call).toMatchObject({ stdout: "0123", stderr: "" });
    expect(home.read("code")).toBe("0\n");
  });

  test("status believes only a fresh presence file of this host", async () => {
    await using home = new Home();
    const sessions = [{ name: "desk", shown: ["desk"] }];
    const presence = JSON.stringify({ protocol: 1, remote: true, rank: "away", desk: true, take_ms: 50, sessions });
    home.write(".cache/ovvi/presence/another-host.1", presence);
    home.write(`.cache/ovvi/presence/${hostname()}.2`, "{ cut sh");
    age(home.write(`.cache/ovvi/presence/${hostname()}.3`, presence), 31);
    expect(await home.ovvi([...DESK, "status"])).toMatchObject({ code: 3, stdout: "Not in Ovvi\n" });
    home.write(`.cache/ovvi/presence/${hostname()}.3`, presence);
    expect(await home.ovvi(["status"])).toMatchObject({ code: 0, stdout: "Shown in Ovvi\n" });
  });

  test("status --watch prints a line when a listener comes", async () => {
    await using home = new Home();
    const watcher = home.spawn([OVVI, ...DESK, "status", "--watch"]);
    await until(() => watcher.stdout);
    await home.serve();
    await until(() => watcher.stdout.includes('"open":true'));
    const lines = Bun.JSONL.parse(watcher.stdout);
    expect(lines).toMatchObject([
      { open: false, protocol: null },
      { open: true, protocol: 1 },
    ]);
  });
});
