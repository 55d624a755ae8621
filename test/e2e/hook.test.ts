import { expect, test } from "bun:test";
import { hostname } from "node:os";
import { Home, OVVI } from "../support/home.ts";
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
    body: "--json\n$(id) \\x1b[2J",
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
  expect(await fire(home, "codex", { ...stop("long ".repeat(50_000)), session_id: "another" })).toMatchObject(SILENT);
  await home.serve();
  expect(await arrival(home, "rm a")).toMatchObject({ agent: "codex", title: "Codex needs you" });
  expect((await arrival(home, "long")).body).toHaveLength(200);
});

test.concurrent("a notification that asks nothing is passed over", async () => {
  await using home = new Home();
  const event = { hook_event_name: "Notification", notification_type: "auth_success", message: "Signed in" };
  expect(await fire(home, "claude", event)).toMatchObject(SILENT);
  expect(home.list(".cache/ovvi")).toEqual([]);
});

const ASKING = { hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: { command: "rm a" } };
const announce = (home, more) =>
  home.write(
    `.cache/ovvi/presence/${hostname()}.test`,
    JSON.stringify({ protocol: 1, remote: false, rank: "away", desk: true, take_ms: 10, sessions: [], ...more }),
  );

const items = (home) => home.list(".cache/ovvi/agents").filter((name) => name.endsWith(".item"));

test.concurrent.each([
  ["Codex", "codex", {}, {}],
  ["a subagent", "claude", { agent_id: "a" }, {}],
  ["claude -p", "claude", {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }],
])("the hook does not wait for %s, which would show no dialog meanwhile", async (_, agent, fields, env) => {
  await using home = new Home();
  announce(home, { shared: 0 });
  expect(await fire(home, agent, { ...ASKING, ...fields }, env)).toMatchObject(SILENT);
  expect([home.mail(), home.list(".cache/ovvi/agents")]).toEqual([[], [expect.stringMatching(/\.events$/)]]);
});

test.concurrent("a hook that hides its agent's dialog gives up when no listener is present", async () => {
  await using home = new Home();
  const ask = () => home.ovvi(["hook", "codex", "--approvals"], { stdin: JSON.stringify(ASKING) });
  // A listener of 0.2.0 would never show it.
  announce(home, { agent_events: true });
  expect(await ask()).toMatchObject(SILENT);
  const presence = announce(home, { shared: 0 });
  const hook = ask();
  await until(() => items(home).length === 1);
  await Bun.file(presence).delete();
  expect(await hook).toMatchObject(SILENT);
  expect([home.mail(), items(home)]).toEqual([[], []]);
});

test.concurrent("with no listener, a permission stays open until Escape, its call's result or its agent's end", async () => {
  await using home = new Home();
  const ask = (command: string, script = 'exec "$0" hook claude') =>
    home.spawn(["sh", "-c", script, OVVI], { stdin: JSON.stringify({ ...ASKING, tool_input: { command } }) });
  // A hook takes its nearest ancestor that is not a shell for the agent.
  const [escaped, ran, killed] = [ask("a"), ask("b"), ask("c", `exec perl -e 'system @ARGV' "$0" hook claude`)];
  await until(() => items(home).length === 3);
  await escaped.stop("SIGTERM");
  expect(items(home)).toHaveLength(2);
  await fire(home, "claude", { ...ASKING, hook_event_name: "PostToolUse", tool_input: { command: "b" } });
  expect(await ran.done).toMatchObject(SILENT);
  expect(items(home)).toHaveLength(1);
  process.kill(killed.pid, "SIGKILL");
  await until(() => items(home).length + home.mail().length === 0);
});

test.concurrent.each([
  ["no agent", '"$0" hook', "is missing"],
  ["an unknown agent", '"$0" hook constructor', "one of claude, codex, pi, opencode"],
  ["an unknown option", '"$0" hook claude --json', "unknown option"],
  ["a client's option", '"$0" --json --pane x hook claude', "takes no --pane"],
  ["broken JSON", 'echo { | "$0" hook claude', "not a JSON object"],
  ["too large an event", 'dd if=/dev/null of=big bs=1 seek=67108865 2>/dev/null; "$0" hook claude < big', "64 MiB"],
  ["endless input", '"$0" hook claude < /dev/zero', "64 MiB"],
  ["an unwritable mailbox", `touch .cache; echo '{"hook_event_name":"Stop"}' | "$0" hook codex`, "ovvi/sandbox"],
])("%s is refused in one line on stderr, with exit 0", async (_, script, cause) => {
  await using home = new Home();
  const { code, stdout, stderr } = await home.run(["sh", "-c", script, OVVI]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(cause)]);
});
