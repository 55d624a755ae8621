import { expect, test } from "bun:test";
import { parseConfig } from "../../src/config/parse.ts";

const parse = (file: string | Uint8Array) => parseConfig(Buffer.from(file), "config.toml");
const asOnWindows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

const SAMPLE = `notifications = false # for now

[[notifier]]
when = { os = "macOS", env = ["A", "B"] }
run = [
  "sh", "-c",
  """
echo é
echo two""",
]

[push]
url = "https://ntfy.example/topic"
`;

test("an empty file gives the defaults", () => {
  expect(parse("")).toEqual({
    notifications: true,
    always_yield: false,
    tmux: true,
    clipboard: [],
    notifier: [],
    project: [],
    appearance: [],
    browser: [],
    window: {},
  });
});

test("a condition is one value or a list", () => {
  expect(parse(SAMPLE)).toMatchObject({
    notifications: false,
    notifier: [{ when: { os: ["macos"], env: ["A", "B"] }, run: ["sh", "-c", "echo é\necho two"] }],
    push: { url: "https://ntfy.example/topic" },
  });
});

test("a BOM and CRLF read the same, inside a text of several lines too", () => {
  expect(parse(asOnWindows(SAMPLE))).toEqual(parse(SAMPLE));
});

test.each([
  ["# hi\n\nnotification = true\n", "line 3: notification is not a setting; the settings here are notifications,"],
  ['notifications = "no"', "line 1: notifications should be true or false"],
  ["\nnotifications = no\n", "line 2: notifications: not valid TOML"],
  ["always_yield = true\nalways_yield = false\n", "line 2: always_yield: not valid TOML"],
  ['\n[clipboard]\nrun = ["a"]\n', "line 2: clipboard should be written [[clipboard]]"],
  ['[[clipboard]]\nrun = ["a"]\n\n[[clipboard]]\nrun = "b"\n', "line 5: clipboard.run should be a list"],
  ['[[clipboard]]\nrun = [\n"a",\n]\n[[clipboard]]\nenv = {}\n', "line 5: clipboard.run is missing"],
  ["[[clipboard]]\nrun = []\n", "line 2: clipboard.run should begin with a program"],
  ['[[notifier]]\nrun = ["a"]\nwhen = { bin = "a" }\n', "line 3: notifier.when.bin is not a setting"],
  ['[[notifier]]\nrun = ["a"]\nwhen.os = "plan9"\n', 'line 3: notifier.when.os should be "linux" or "macos"'],
  ['[[notifier]]\nrun = ["a"]\nwhen = []\n', "line 3: notifier.when should be a table"],
  ['[[notifier]]\nrun = ["a"]\nenv = ["A=1"]\n', "line 3: notifier.env should be a table"],
  ['[[notifier]]\nrun = ["a"]\nenv = { A = 1 }\n', "line 3: notifier.env.A should be text"],
  ['[push]\nurl = "ntfy.example/topic"\n', "line 2: push.url should be an http:// or https:// address"],
  ["[window]\nport = 80\n", "line 2: window.port should be from 1024 to 65535"],
  ['window.port = "8080"\n', "line 1: window.port should be a number"],
  ['[[push]]\nurl = "https://ntfy.example/topic"\n', "line 1: push should be a table"],
  ['[push]\nurl = "https://ntfy.example/a"\nnotifications = false\n', "line 3: push.notifications is not a setting"],
])("the error for %j names the line and the key", (text, fault) => {
  expect(() => parse(text)).toThrow(`config.toml, ${fault}`);
  expect(() => parse(asOnWindows(text))).toThrow(`config.toml, ${fault}`);
});

test("a space or quote pasted from a page is named", () => {
  for (const line of ["notifications =\u00a0false", "push.url = “https://ntfy.example/a”"]) {
    expect(() => parse(line)).toThrow("non-breaking space or a curly quote");
  }
});

test("an error does not repeat a secret", () => {
  for (const line of ["token = hunter2", 'token = ["hunter2"]', 'tokn = "hunter2"']) {
    expect(() => parse(`[push]\nurl = "https://ntfy.example/a"\n${line}`)).toThrow(/^(?!.*hunter2).*line 3/s);
  }
});

test("another encoding and a file over 64 KiB are refused by name", () => {
  expect(() => parse(Buffer.from(`\ufeff${SAMPLE}`, "utf16le"))).toThrow("save it as UTF-8");
  expect(parse("#".repeat(65_536)).notifications).toBe(true);
  expect(() => parse("#".repeat(65_537))).toThrow("larger than 64 KiB");
});

test("window.origin is kept as a browser writes it, and is https with no path", () => {
  const originOf = (text: string) => parse(`[window]\norigin = '${text}'`).window.origin;
  expect(originOf("HTTPS://Box.Example:443/")).toBe("https://box.example");
  expect(originOf("https://[::1]:8443")).toBe("https://[::1]:8443");
  for (const text of ["", "box.example", "http://box.example", "wss://box.example"])
    expect(() => originOf(text)).toThrow("line 2: window.origin should begin with https://");
  for (const rest of ["", "/a", "a/ovvi", "a/?", "a#", "me@a", "*.a", "a;b", "a b", "a:0", "a:65536", "a\\b"])
    expect(() => originOf(`https://${rest}`)).toThrow("line 2: window.origin should be a name");
});
