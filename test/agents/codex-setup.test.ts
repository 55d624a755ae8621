import { expect, test } from "bun:test";
import { parse } from "smol-toml";
import { setup } from "../../src/agents/codex/setup.ts";

const [SHIM, GRANT] = ["~/.cache/ovvi/bin/ovvi", "~/.cache/ovvi/sandbox"];
const HOOK = `[ ! -x ${SHIM} ] || exec ${SHIM} hook codex`;
const setting = {
  env: {},
  home: "/h",
  skill: "Skill",
  preAllowed: ["open"],
};
const changeOf = (file, more = {}) => setup({ ...setting, ...more }).find(({ path }) => path.endsWith(file));
const config = changeOf("config.toml");

test("every file is under CODEX_HOME", () => {
  expect(config.path).toBe("/h/.codex/config.toml");
  expect(setup({ ...setting, env: { CODEX_HOME: "/c/" } }).map(({ path }) => path)).toEqual([
    "/c/skills/ovvi/SKILL.md",
    "/c/config.toml",
    "/c/hooks.json",
  ]);
});

test("the hooks come after the person's own, whose trust goes by their place", () => {
  const hooks = changeOf("hooks.json");
  const theirs = { hooks: [{ type: "command", command: "mine" }] };
  const ours = { hooks: [{ type: "command", command: HOOK }] };
  const before = JSON.stringify({ hooks: { Stop: [theirs] } }, null, 2);
  const after = hooks.apply(before);
  expect(JSON.parse(after).hooks).toMatchObject({ Stop: [theirs, ours], PermissionRequest: [ours] });
  expect(hooks.apply(after)).toBe(after);
  expect(hooks.remove(after)).toBe(before);
});

test("approvals in the window stay chosen until they are taken back, and are removed like any hook", () => {
  const [plain, window, terminal] = [undefined, true, false].map((approvals) => changeOf("hooks.json", { approvals }));
  const before = plain.apply(undefined);
  const chosen = window.apply(before);
  expect(JSON.parse(chosen).hooks.PermissionRequest).toEqual([
    { hooks: [{ type: "command", command: `${HOOK} --approvals`, timeout: 86400 }] },
  ]);
  expect([plain.apply(chosen), terminal.apply(chosen), plain.remove(chosen)]).toEqual([chosen, before, "{}\n"]);
});

test.each([
  ["no file", undefined],
  ["no last line end", '# mine\nnotify = ["mine"] # too'],
  ["another server", '[mcp_servers.other]\ncommand = "x"\n\n'],
  ["dotted keys", 'mcp_servers.other.command = "x"\nsandbox_workspace_write.network_access = true\n[tui]\n'],
  ["a table with no list", "[sandbox_workspace_write] # mine\nnetwork_access = true\n\n[tui]\na = 1\n"],
  ["a list on one line", '[sandbox_workspace_write]\n"writable_roots" = ["/a"] # mine\n'],
  ["an empty list", "sandbox_workspace_write.writable_roots = []"],
  ["a list of several lines", '[sandbox_workspace_write]\nwritable_roots = [\n  "/a", # ]\n]\n'],
  ["the person's own grant", `[sandbox_workspace_write]\nwritable_roots = ["${GRANT}"]\n`],
  ["a string that looks like settings", 'a = """\n[sandbox_workspace_write] # added by ovvi\n"""\n'],
])("a config with %s keeps its settings, is set up once and is restored exactly", (_, before) => {
  const after = config.apply(before);
  const { sandbox_workspace_write: sandbox = {}, ...others } = parse(before ?? "");
  const roots = [...new Set([GRANT, ...(sandbox.writable_roots ?? [])])];
  expect(parse(after)).toMatchObject(others);
  expect(parse(after)).toMatchObject({
    mcp_servers: {
      ovvi: {
        command: "/bin/sh",
        args: ["-c", `exec ${SHIM} mcp --core`],
        env_vars: expect.arrayContaining(["HERDR_PANE_ID"]),
      },
    },
    sandbox_workspace_write: { ...sandbox, writable_roots: roots },
  });
  expect(config.apply(after)).toBe(after);
  expect(config.remove(after)).toBe(before ?? "");
  expect(config.remove(before)).toBe(before);
});

test("a permission profile gets the grant", () => {
  const before = 'default_permissions = "mine"\n[permissions.mine]\nextends = ":workspace"\n';
  expect(parse(config.apply(before)).permissions.mine.filesystem).toEqual({ [GRANT]: "write" });
  expect(config.remove(config.apply(before))).toBe(before);
});

test.each([
  ["a list of its own", undefined],
  ["the person's list", '[sandbox_workspace_write]\nwritable_roots = [\n  "/a",\n]\n'],
  ["a profile", 'default_permissions = "mine"\n[permissions.mine]\nextends = ":workspace"\n'],
])("the paths of another home in %s are replaced, and removed", (_, before) => {
  const carried = config
    .apply(before)
    .replace('"/bin/sh"', `"/old${SHIM.slice(1)}"`)
    .replace(/args = .*\]/, 'args = ["mcp", "--core"]')
    .replace(GRANT, `/old${GRANT.slice(1)}`);
  expect([config.apply(carried), config.remove(carried)]).toEqual([config.apply(before), before ?? ""]);
});

test("a server that the person has pointed at the shim gets the shim's own arguments", () => {
  const after = config.apply(`[mcp_servers.ovvi]
command = "/h${SHIM.slice(1)}"
`);
  expect(parse(after).mcp_servers.ovvi.args).toEqual(["mcp", "--core"]);
});

test("removing keeps what the sandbox has gained since, and leaves no half of the server", () => {
  const grown = config.apply(undefined).replace('sandbox"', 'sandbox", "/a"');
  const after = config.remove(
    `${grown}network_access = true\n[mcp_servers.ovvi.tools.ask]\napproval_mode = "approve"\n`,
  );
  expect(parse(after)).toEqual({ sandbox_workspace_write: { writable_roots: ["/a"], network_access: true } });
});

test.each([
  ["a = 1\nb = ", "line 2"],
  ['mcp_servers = { other = { command = "x" } }', "not inline"],
  ["sandbox_workspace_write = { writable_roots = [] }", "not inline"],
  ['sandbox_workspace_write.writable_roots = "/a"', "not a list"],
  ['default_permissions = ":workspace"', "takes no grant"],
  ['[mcp_servers.ovvi]\ncommand = "theirs"', "another server"],
])("%j is refused with the cause", (before, cause) => {
  expect(() => config.apply(before)).toThrow(cause);
});
