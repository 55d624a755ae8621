import { expect, test } from "bun:test";
import { Home } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import { Random } from "../support/random.ts";
import { THIS_MACHINE } from "../support/system.ts";
import { until } from "../support/wait.ts";

const MIB = 1024 * 1024;

async function startDisplay(home: Home) {
  const server = home.spawn(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24"]);
  home.env.DISPLAY = `:${await until(() => /^(\d+)\n/.exec(server.stdout)?.[1], "Xvfb")}`;
}

/** A bus with no service files, so that it starts no notification daemon by itself. */
async function startBus(home: Home) {
  const address = `unix:path=${home.at("bus")}`;
  const policy = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  const config = home.write(
    "bus.conf",
    `<busconfig><type>session</type><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  const bus = home.spawn(["dbus-daemon", `--config-file=${config}`, "--nofork", "--print-address"]);
  await until(() => bus.stdout, "the bus");
  home.env.DBUS_SESSION_BUS_ADDRESS = address;
}

async function startDunst(home: Home) {
  await Promise.all([startDisplay(home), startBus(home)]);
  home.spawn(["dunst", "-config", home.write("dunstrc", '[global]\nmarkup = full\nformat = "%s|%b"\n')]);
  const control = (...words: string[]) => home.run(["dunstctl", ...words]);
  await until(async () => (await control("count")).code === 0, "dunst");
  return control;
}

testWith(
  "Xvfb",
  "xclip",
  "timeout",
)("xclip holds each copy byte for byte, also after the listener has ended", async () => {
  await using home = new Home();
  await startDisplay(home);
  const listener = await home.serve();
  const holds = async (bytes: Uint8Array) => {
    await home.run(["sh", "-c", "timeout 5 xclip -selection clipboard -out >pasted"]);
    return Buffer.from(bytes).equals(await Bun.file(home.at("pasted")).bytes());
  };
  const text = Buffer.from("é漢🙂\r\n\0\tno newline at the end");
  for (const stdin of [new Random(1).bytes(MIB), Buffer.alloc(0), text]) {
    expect((await home.ovvi(["copy", "--json"], { stdin })).json).toEqual({ bytes: stdin.length });
    await until(() => holds(stdin), `${stdin.length} bytes on the clipboard`);
  }
  expect(await listener.stop()).toBe(0);
  expect(await holds(text)).toBe(true);
});

const withDunst = testWith("Xvfb", "dbus-daemon", "dbus-send", "dunst", "dunstctl", "notify-send", "stdbuf");

withDunst(
  "dunst shows awkward text literally, from a listener with no locale, and a click leads to the pane",
  async () => {
    await using home = new Home();
    const [dunst, herdr] = await Promise.all([startDunst(home), home.herdr()]);
    const { root_pane: far } = await herdr.call("workspace.create", { cwd: home.path, focus: false });
    const focused = async () => (await herdr.call("pane.list")).panes.find((pane) => pane.focused).pane_id;
    await home.serve([], { env: { LANG: undefined } });

    const [title, body] = ["-x marks it <é>", '- [ ] Vec<T> & "x" in C:\\new\\ 漢🙂 &amp; %s'];
    const sent = await home.ovvi(["notify", title, body, "--pane", far.pane_id, "--json"], herdr.inPane());
    expect(sent.json).toEqual({ notified: true, pane: far.pane_id, via: ["inbox", "desktop"] });
    await until(async () => (await dunst("count", "displayed")).stdout.trim() === "1");
    expect(await focused()).toBe("w1:p1");
    await dunst("action", "0");
    await until(async () => (await focused()) === far.pane_id);

    await dunst("close-all");
    const history = await until(async () => (await dunst("history")).json.data.find((list) => list.length > 0));
    const markup = (text: string) => Bun.escapeHTML(text).replaceAll("&quot;", '"');
    expect(history.map(({ message }) => message.data)).toEqual([
      `${markup(title)}|${markup(body)}\n${THIS_MACHINE} · workspace ~ in ${home.path}`,
    ]);
  },
);

testWith("dbus-daemon", "notify-send")("notify-send with no daemon is failed, with its reason", async () => {
  await using home = new Home();
  await startBus(home);
  await home.serve();
  const { code, stderr } = await home.ovvi(["notify", "Anyone there?"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/notify-send exited with 1: .*org\.freedesktop\.Notifications.*it reached: inbox/s);
});

test("copy takes 1 MiB and no more, prints nothing, and says why when the clipboard fails", async () => {
  await using home = await Home.serving();
  const refusal = async (stdin: string) => {
    const { code, json } = await home.ovvi(["copy", "--json"], { stdin });
    return `${code} ${json.error.code}: ${json.error.message}`;
  };
  expect(await refusal("x")).toStartWith("1 failed: the listener has no clipboard");

  home.fileDesktop();
  expect(await refusal("x".repeat(MIB + 1))).toMatch(/^1 bad_argument: .*1 MiB/);
  expect(await home.ovvi(["copy"], { stdin: "x".repeat(MIB) })).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(home.read("clipboard").length).toBe(MIB);

  home.program("to-clipboard", "echo 'no display' >&2; exit 1");
  expect(await refusal("x".repeat(MIB))).toBe("1 failed: to-clipboard exited with 1: no display");
  home.program("to-clipboard", "kill -KILL $$");
  expect(await refusal("x")).toBe("1 failed: to-clipboard was ended by SIGKILL");
  home.config('clipboard = [{ run = ["absent"] }]');
  expect(await refusal("x")).toStartWith("1 failed: absent is not installed");
});
