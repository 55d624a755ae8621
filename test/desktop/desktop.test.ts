import { expect, test } from "bun:test";
import { awaitPairing, openWindow } from "../../src/cli/window.ts";
import { parseConfig } from "../../src/config/parse.ts";
import { Desktop } from "../../src/desktop/desktop.ts";
import { Home } from "../support/home.ts";
import { isAlive } from "../support/process.ts";
import { until } from "../support/wait.ts";

const MESSAGE = { title: "-x marks it", body: '- [ ] Vec<T> & "é" in C:\\new\\', source: "claude on box" };
const TEXT = "é漢\r\n$(true)";
const WSL = { WSL_DISTRO_NAME: "Debian", WAYLAND_DISPLAY: "wayland-0", DISPLAY: ":0" };

/** A desktop whose PATH has only what the test puts there. */
function desktopOf(home: Home, platform: string, env = {}, toml = "", files: string[] = []) {
  const config = parseConfig(Buffer.from(toml), "config.toml");
  return new Desktop(() => config, {
    platform,
    env: { HOME: home.path, PATH: home.at(".local/bin"), ...env },
    exists: (path) => files.includes(path),
  });
}

/** Installs programs that note how they were run, and gives the way to read the note. */
function record(home: Home, ...programs: string[]) {
  const script = `PATH=/usr/bin:/bin; cd; printf '%s\\0' "\${0##*/}" "$@" >argv; env >env; cat >stdin`;
  for (const program of programs) home.program(program, script);
  return () => ({
    argv: home.read("argv").split("\0").slice(0, -1),
    env: home.read("env").split("\n"),
    stdin: home.read("stdin"),
  });
}

test.each([
  ["macOS", "darwin", { DISPLAY: ":0" }, ["pbcopy"], ["LC_ALL=en_US.UTF-8"]],
  [
    "Wayland",
    "linux",
    { WAYLAND_DISPLAY: "wayland-0", DISPLAY: ":0" },
    ["wl-copy", "--type", "text/plain;charset=utf-8"],
    ["WAYLAND_DISPLAY=wayland-0"],
  ],
  ["X11 without xclip", "linux", { DISPLAY: ":0" }, ["xsel", "--clipboard", "--input"], ["DISPLAY=:0"]],
  [
    "WSL",
    "linux",
    WSL,
    ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", expect.stringMatching(/UTF8; Set-Clipboard/)],
    ["WSL_DISTRO_NAME=Debian"],
  ],
])("the clipboard of %s gets the bytes on standard input", async (_name, platform, env, argv, variables) => {
  await using home = new Home();
  const ran = record(home, "pbcopy", "wl-copy", "xsel", "powershell.exe");
  expect(await desktopOf(home, platform, env).copy(Buffer.from(TEXT))).toBe(true);
  expect(ran()).toEqual({ argv, env: expect.arrayContaining(variables), stdin: TEXT });
});

test("wl-copy is left to find the type of what is not text", async () => {
  await using home = new Home();
  const ran = record(home, "wl-copy");
  await desktopOf(home, "linux", { WAYLAND_DISPLAY: "wayland-0" }).copy(Buffer.from("89504e470d0a1a0a", "hex"));
  expect(ran().argv).toEqual(["wl-copy"]);
});

test("a service on WSL, which has none of its variables, picks the programs of Windows", async () => {
  await using home = new Home();
  record(home, "powershell.exe", "wl-copy", "notify-send", "wslview", "xdg-open");
  const desktop = desktopOf(home, "linux", { WAYLAND_DISPLAY: "wayland-0" }, "", ["/run/WSL"]);
  const programs = (["clipboard", "notifier", "browser"] as const).map((job) => desktop.variant(job)?.run[0]);
  expect(programs).toEqual(["powershell.exe", "powershell.exe", "wslview"]);
});

test("a Mac's default browser gets the address through standard input, and no file is opened", async () => {
  await using home = new Home();
  const ran = record(home, "osascript", "open");
  home.write(".local/state/ovvi/window.html", "");
  const url = "http://127.0.0.1:20000/#code=abc";
  const desktop = desktopOf(home, "darwin", { PATH: `${home.at(".local/bin")}:/usr/bin:/bin` });
  expect(await openWindow({ url, port: 20_000 }, desktop, { HOME: home.path })).toBeUndefined();
  await until(() => ran().stdin);
  expect(ran()).toMatchObject({ argv: ["osascript"], stdin: `open location "${url}"\n` });
});

test("a browser that starts and never pairs is a failure", async () => {
  expect(await awaitPairing(async () => true, 0)).toContain("No browser has opened the window");
  expect(await awaitPairing(async () => false, 0)).toBeUndefined();
});

test("osascript gets the text as arguments, never as script", async () => {
  await using home = new Home();
  const ran = record(home, "osascript");
  await desktopOf(home, "darwin").notify(MESSAGE, expect.unreachable);
  const script = "display notification (item 2 of argv) with title (item 1 of argv) subtitle (item 3 of argv)";
  const words = ["-e", "on run argv", "-e", script, "-e", "end run", "--"];
  expect(ran().argv).toEqual(["osascript", ...words, MESSAGE.title, MESSAGE.body, MESSAGE.source]);
});

test("PowerShell gets the text in variables that cross to Windows, never as script", async () => {
  await using home = new Home();
  const ran = record(home, "powershell.exe", "notify-send");
  await desktopOf(home, "linux", WSL).notify(MESSAGE, expect.unreachable);
  expect(ran().argv.join(" ")).toMatch(/^powershell\.exe (?!.*(marks|Vec|claude)).*\$env:OVVI_TITLE/);
  expect(ran().env).toContainValues([
    `OVVI_TITLE=${MESSAGE.title}`,
    `OVVI_BODY=${MESSAGE.body}`,
    `OVVI_SOURCE=${MESSAGE.source}`,
    "WSLENV=OVVI_TITLE:OVVI_BODY:OVVI_SOURCE",
  ]);
});

test.each(["absent", "refused"])("notify-send shows a plain notification when the click form is %s", async (form) => {
  await using home = new Home();
  const ran = record(home, "notify-send");
  if (form === "refused") home.program("stdbuf", "echo 'Unknown option --print-id' >&2; exit 1");
  expect(await desktopOf(home, "linux", { WAYLAND_DISPLAY: "wayland-0" }).notify(MESSAGE, expect.unreachable)).toBe(
    true,
  );
  const body = '- [ ] Vec&lt;T&gt; &amp; "é" in C:\\\\new\\\\\nclaude on box';
  expect(ran().argv).toEqual(["notify-send", "--app-name=ovvi", "--", MESSAGE.title, body]);
});

test("the user's first variant that holds comes before the built-in ones", async () => {
  await using home = new Home();
  const ran = record(home, "osascript", "mine");
  const toml = `notifier = [
    { when = { os = "linux" }, run = ["mine", "for linux"] },
    { run = ["mine", "{title}", "--text={body}"], env = { FROM = "{source}" } },
    { run = ["mine", "too late"] },
  ]`;
  await desktopOf(home, "darwin", {}, toml).notify(MESSAGE, expect.unreachable);
  expect(ran().argv).toEqual(["mine", MESSAGE.title, `--text=${MESSAGE.body}`]);
  expect(ran().env).toContain(`FROM=${MESSAGE.source}`);
});

test.each([
  ["linux", {}],
  ["darwin", { OVVI_NO_DESKTOP: "1" }],
])("on %s with %j there is no desktop, though the programs are there", async (platform, env) => {
  await using home = new Home();
  const ran = record(
    home,
    "wl-copy",
    "xclip",
    "notify-send",
    "powershell.exe",
    "gsettings",
    "pbcopy",
    "osascript",
    "defaults",
  );
  const desktop = desktopOf(home, platform, env);
  const outcomes = [desktop.exists(), desktop.copy(Buffer.from(TEXT)), desktop.notify(MESSAGE, expect.unreachable)];
  expect(await Promise.all([...outcomes, desktop.appearance()])).toEqual([false, false, false, "light"]);
  expect(ran().argv).toEqual([]);
});

test.each([
  ["darwin", "defaults", "echo Dark", "dark"],
  ["darwin", "defaults", "echo 'the default pair does not exist' >&2; exit 1", "light"],
  ["linux", "gsettings", `echo "'prefer-dark'"`, "dark"],
  ["linux", "gsettings", `echo "'default'"`, "light"],
])("on %s, a %s that does `%s` means %s", async (platform, program, script, appearance) => {
  await using home = new Home();
  home.program(program, script);
  expect(await desktopOf(home, platform, { DISPLAY: ":0" }).appearance()).toBe(appearance);
});

test("only the newest eight notifications keep a process that waits for the click", async () => {
  await using home = new Home();
  home.program("waits", 'echo $$ >>"$HOME/pids"; echo 1; exec /bin/sleep 30');
  const pids = () => home.read("pids").trim().split("\n").map(Number);
  home.defer(() =>
    pids()
      .slice(1)
      .map((pid) => process.kill(pid)),
  );
  const desktop = desktopOf(home, "linux", {}, 'notifier = [{ run = ["absent"], clickable = ["waits"] }]');
  for (let count = 0; count < 9; count++) await desktop.notify(MESSAGE, expect.unreachable);
  await until(() => !isAlive(pids()[0]));
  expect(pids().map(isAlive)).toEqual([false, ...Array(8).fill(true)]);
});
