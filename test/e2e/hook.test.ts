import { expect, test } from "bun:test";
import { hostname } from "node:os";
import { Home, OVVI } from "../support/home.ts";
import { Slot } from "../support/slot.ts";
import { until } from "../support/wait.ts";

const stop = (words) => ({ hook_event_name: "Stop", cwd: "/srv/shop", last_assistant_message: words });
const SILENT = { code: 0, stdout: "", stderr: "" };
const fire = (home, agent, event, env = {}) => home.ovvi(["hook", agent], { stdin: JSON.stringify(event), env });
const inbox = async (home) => (await home.ovvi(["inbox", "--json"])).json.notifications;
const arrival = (home, words) =>
  until(async () => (await inbox(home)).find(({ body }) => body.includes(words)), `"${words}" in the inbox`);

test.concurrent("a second event within the notify limit is not lost", async () => {
  await using home = new Home();
  home.fileDesktop();
  await home.serve();
  expect(await fire(home, "claude", stop("--json\n\n$(id) \x1b[2J"))).toMatchObject(SILENT);
  expect(await arrival(home, "$(id)")).toMatchObject({
    agent: "claude",
    title: "Claude finished in shop",
    body: "--json $(id) \\x1b[2J",
  });
  await until(() => home.read("notified").includes("Claude finished in shop"));
  await fire(home, "claude", { hook_event_name: "Notification", message: "May I use Bash?" });
  expect((await arrival(home, "May I use Bash?")).title).toBe("Claude needs you");
});

test.concurrent("events wait for a listener, cut short and under their own agent's name", async () => {
  await using home = new Home();
  home.fileDesktop();
  const asking = { hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: { command: "rm a" } };
  expect(await fire(home, "codex", asking, { CLAUDECODE: "1" })).toMatchObject(SILENT);
  expect(await fire(home, "codex", stop("long ".repeat(50_000)))).toMatchObject(SILENT);
  await home.serve();
  expect(await arrival(home, "rm a")).toMatchObject({ agent: "codex", title: "Codex needs you" });
  expect((await arrival(home, "long")).body).toHaveLength(200);
  await until(() => home.mail().length === 0, "an empty mailbox");
});

test.concurrent("a notification that asks nothing is passed over", async () => {
  await using home = new Home();
  const event = { hook_event_name: "Notification", notification_type: "auth_success", message: "Signed in" };
  expect(await fire(home, "claude", event)).toMatchObject(SILENT);
  expect(home.mail()).toEqual([]);
});

const ASKING = { hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: { command: "rm a" } };
const announce = (home, more) =>
  home.write(
    `.cache/ovvi/presence/${hostname()}.test`,
    JSON.stringify({ protocol: 1, remote: false, rank: "away", desk: true, take_ms: 10, sessions: [], ...more }),
  );

test.concurrent("a listener that knows no agents gets a notification, and no news of work", async () => {
  await using home = new Home();
  announce(home);
  await fire(home, "codex", { hook_event_name: "PostToolUse" });
  expect(home.mail()).toEqual([]);
  await fire(home, "codex", ASKING);
  expect((await Slot.posted(home)).read("req")).toEndWith("notify\0--\0Codex needs you\0Allow rm a?\0");
});

test.concurrent.each([
  ["Codex", "codex", {}, {}],
  ["a subagent", "claude", { agent_id: "a" }, {}],
  ["claude -p", "claude", {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }],
])("the hook does not wait for %s, which would show no dialog meanwhile", async (_, agent, fields, env) => {
  await using home = new Home();
  announce(home, { agent_events: true });
  const hook = fire(home, agent, { ...ASKING, ...fields }, env);
  expect((await Slot.posted(home)).read("req")).not.toContain("--decide");
  expect(await hook).toMatchObject(SILENT);
});

test.concurrent("a listener that goes away decides nothing, and the event waits for the next", async () => {
  await using home = new Home();
  const presence = announce(home, { agent_events: true });
  const hook = fire(home, "claude", ASKING);
  expect((await Slot.posted(home)).move("req", "run").read("run")).toContain("--decide");
  await Bun.file(presence).delete();
  expect(await hook).toMatchObject(SILENT);
  const left = await Slot.posted(home);
  expect(left.read("req")).not.toContain("--decide");
  expect(left.read("ring")).toContain("urgent=1");
});

test.concurrent.each([
  ["no agent", '"$0" hook', "is missing"],
  ["an unknown agent", '"$0" hook constructor', "claude, codex, pi or opencode"],
  ["an unknown option", '"$0" hook claude --json', "unknown option"],
  ["a client's option", '"$0" --json --pane x hook claude', "takes no --pane"],
  ["broken JSON", 'echo { | "$0" hook claude', "not a JSON object"],
  ["too large an event", 'dd if=/dev/null of=big bs=1 seek=67108865 2>/dev/null; "$0" hook claude < big', "64 MiB"],
  ["endless input", '"$0" hook claude < /dev/zero', "64 MiB|did not end"],
  ["a stdin that never closes", 'mkfifo open; "$0" hook claude <> open', "did not end"],
  ["an unwritable mailbox", `touch .cache; echo '{"hook_event_name":"Stop"}' | "$0" hook codex`, "ovvi/sandbox"],
])("%s is refused in one line on stderr, with exit 0", async (_, script, cause) => {
  await using home = new Home();
  const { code, stdout, stderr } = await home.run(["sh", "-c", script, OVVI]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(cause)]);
});
