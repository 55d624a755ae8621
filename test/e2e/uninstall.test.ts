import { describe, expect, test } from "bun:test";
import { lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { MADE_BY_OVVI } from "../../src/protocol/paths.ts";
import { Home, OVVI } from "../support/home.ts";
import { Laptop } from "../support/laptop.ts";
import { makeReadOnly, ovviAsUser, testAsUser } from "../support/permissions.ts";
import { Repository } from "../support/repository.ts";
import { viaHost } from "../support/ssh.ts";
import { fakeSystemctl } from "../support/supervisors.ts";

const SETTINGS = ".claude/settings.json";
const COMMAND = ".local/bin/ovvi";
const UNIT = ".config/systemd/user/ovvi.service";
const WRAPPER = '#!/bin/sh\nexec /opt/ovvi "$@"\n';

/** Every file and link, and no folder. */
function filesOf(home: Home) {
  const paths = [...new Bun.Glob("**").scanSync({ cwd: home.path, dot: true, onlyFiles: false })];
  return paths.filter((path) => !lstatSync(home.at(path)).isDirectory()).sort();
}

const contentsOf = (home: Home) => filesOf(home).map((path) => [path, lstatSync(home.at(path)).size]);
const refused = (text: string) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });

describe.concurrent("ovvi deletes only what it made", () => {
  test("uninstall --purge leaves the person's files among ovvi's, and names each", async () => {
    await using home = new Home();
    const listener = await home.serve();
    await home.ovvi(["open", "-"], { stdin: "text" });
    await home.ovvi(["--detach", "ask", "Still there?"]);
    await home.ovvi(["plugins", "new", "mine"]);
    await listener.stop();
    rmSync(home.at(".config"), { recursive: true });
    home.write(".local/share/ovvi/binaries/ovvi-linux-arm64", "for a host");
    home.write(".local/share/ovvi/binaries/downloads/0.2.0/ovvi-darwin-x64", "for a host");
    home.write(`.local/state/ovvi/reviews/${"0".repeat(32)}/round`, "");
    const theirs = [
      ".cache/ovvi/bin/ovvi-linux-x64",
      ".cache/ovvi/notes.md",
      ".cache/ovvi/sandbox/report.md",
      COMMAND,
      ".local/share/ovvi/binaries/README",
      ".local/share/ovvi/notes.md",
      ".local/state/ovvi/ovvi.sqlite.backup",
    ];
    for (const path of theirs) home.write(path, WRAPPER);
    const { code, stdout } = await home.ovvi(["uninstall", "--purge"]);
    expect([code, filesOf(home)]).toEqual([0, theirs]);
    const told = stdout.split("\n").filter((line) => line.startsWith("Left"));
    expect(told.sort()).toEqual(theirs.map((path) => `Left ${home.at(path)}, because ovvi did not install it.`));
  });

  test.each(["xdg", ".cache"])(
    "with every XDG folder at %s, the config stays, and the store until purged",
    async (at) => {
      await using home = new Home();
      for (const name of ["CONFIG", "DATA", "STATE"]) home.env[`XDG_${name}_HOME`] = home.at(at);
      home.write(`${at}/ovvi/config.toml`, "");
      const listener = await home.serve();
      await home.ovvi(["plugins", "new", "mine"]);
      await listener.stop();
      const theirs = filesOf(home).filter((path) => /config\.toml|plugins\/mine\//.test(path));
      expect(theirs).toContain(`${at}/ovvi/plugins/mine/src/index.ts`);
      home.write(`.local/state/ovvi/reviews/${"0".repeat(32)}/round`, "");
      const { stdout } = await home.ovvi(["uninstall"]);
      expect(stdout).toContain(`Kept your reviews, in ${home.at(".local/state/ovvi/reviews")}.`);
      expect(stdout).toContain(`Kept the store, in ${home.at(at)}/ovvi. That folder holds other files too.`);
      expect(filesOf(home)).toEqual(expect.arrayContaining([...theirs, `${at}/ovvi/ovvi.sqlite`]));
      await home.ovvi(["uninstall", "--purge"]);
      expect(filesOf(home)).toEqual(theirs);
    },
  );

  test("install refuses to replace a wrapper, and a link to this binary outlasts install and uninstall", async () => {
    await using home = new Home();
    home.write(COMMAND, WRAPPER, 0o755);
    expect(await home.ovvi(["install"])).toMatchObject(refused("it is not an ovvi binary"));
    expect([filesOf(home), home.read(COMMAND)]).toEqual([[COMMAND], WRAPPER]);
    rmSync(home.at(COMMAND));
    symlinkSync(OVVI, home.at(COMMAND));
    expect((await home.ovvi(["install"])).stdout).toContain(`your link to ${OVVI}, which stays`);
    await home.ovvi(["uninstall"]);
    expect([filesOf(home), readlinkSync(home.at(COMMAND))]).toEqual([[COMMAND], OVVI]);
  });

  test.skipIf(process.platform !== "linux")(
    "a service file of the person's is neither replaced nor removed",
    async () => {
      await using home = new Home();
      fakeSystemctl(home);
      const unit = "[Service]\nExecStart=/opt/ovvi serve\n";
      const path = home.write(UNIT, unit);
      for (const verb of ["install", "uninstall"])
        expect(await home.ovvi(["service", verb])).toMatchObject(refused(`ovvi did not write ${path}`));
      expect((await home.ovvi(["uninstall"])).stdout).toContain(`Left ${path}, because`);
      expect([home.read(UNIT), home.read("asked")]).toEqual([unit, ""]);
    },
  );

  test.each(["setup claude --remove", "uninstall"])("`%s` leaves the entries from before setup", async (line) => {
    await using home = new Home();
    const before = {
      [SETTINGS]: { permissions: { allow: ["mcp__ovvi__notify", "Bash(ls)"] } },
      ".claude.json": { mcpServers: { ovvi: { command: "ovvi", args: ["mcp"], env: { MINE: "1" } } } },
    };
    for (const [path, json] of Object.entries(before)) home.write(path, JSON.stringify(json));
    await home.ovvi(["setup", "claude", "--write"]);
    rmSync(home.at(".cache"), { recursive: true });
    expect((await home.ovvi(["setup", "claude", "--write"])).stdout).toBe("claude is already set up.\n");
    expect((await home.ovvi(line.split(" "))).stdout).toContain(
      `Left "mcp__ovvi__notify" of permissions.allow in ${home.at(SETTINGS)}, because setup did not add it.`,
    );
    // With no setup there, a second removal must not take them either.
    await home.ovvi(["setup", "claude", "--remove"]);
    for (const [path, json] of Object.entries(before)) expect(JSON.parse(home.read(path))).toEqual(json);
    expect(home.list(".claude/skills")).toEqual([]);
  });

  test("a permission that the person gave OpenCode stays, also when agents share their skills", async () => {
    await using home = new Home();
    const [config, text] = [".config/opencode/opencode.json", '{"permission": {"ovvi_ask": "allow"}}'];
    home.write(config, text);
    await home.ovvi(["setup", "claude", "--write"]);
    symlinkSync(home.at(".claude/skills"), home.at(".config/opencode/skills"));
    await home.ovvi(["setup", "opencode", "--write"]);
    expect((await home.ovvi(["uninstall"])).code).toBe(0);
    expect([home.read(config), filesOf(home)]).toEqual([text, [config, ".config/opencode/skills"]]);
  });

  test("the worktrees stay without ovvi's marks, also one that was moved", async () => {
    await using home = new Home();
    const shop = new Repository(home, "shop");
    shop.commit({ ovvi: "mine" });
    for (const name of ["stays", "moved"]) shop.git("worktree", "add", "-q", home.at(`worktrees/shop/${name}`));
    shop.git("worktree", "move", home.at("worktrees/shop/moved"), home.at("moved"));
    home.write("worktrees/notes.md", "");
    const theirs = filesOf(home);
    for (const name of ["stays", "moved"]) home.write(`shop/.git/worktrees/${name}/${MADE_BY_OVVI}`, name);
    expect([(await home.ovvi(["uninstall"])).code, filesOf(home)]).toEqual([0, theirs]);
  });

  test("a skill of the person's that is named ovvi is neither replaced nor removed", async () => {
    await using home = new Home();
    const skill = ".claude/skills/ovvi/SKILL.md";
    home.write(skill, "Mine");
    expect(await home.ovvi(["setup", "claude", "--write"])).toMatchObject(refused("ovvi did not write it"));
    expect((await home.ovvi(["setup", "claude", "--remove"])).stdout).toContain(`Left ${home.at(skill)}`);
    expect([filesOf(home), home.read(skill)]).toEqual([[skill], "Mine"]);
  });

  test("machine remove leaves the person's files and rules on the host, and says so", async () => {
    await using laptop = new Laptop();
    const host = await viaHost(laptop);
    const rules = '{"permissions": {"allow": ["mcp__ovvi__open"]}}';
    host.write(SETTINGS, rules);
    await laptop.add("box", host.via);
    await host.ovvi(["setup", "claude", "--write"]);
    const notes = host.write(".cache/ovvi/notes.md", "mine");
    const { stdout } = await laptop.ovvi(["machine", "remove", "box"]);
    expect(stdout).toContain(`Left ${notes}, because`);
    expect(stdout).toContain('Left "mcp__ovvi__open"');
    expect([filesOf(host), host.read(SETTINGS)]).toEqual([[".cache/ovvi/notes.md", SETTINGS], rules]);
  });
});

describe.concurrent("what cannot be written stops the whole", () => {
  const obstacles: Record<string, (home: Home) => string> = {
    "a read-only file"(home) {
      makeReadOnly(home, SETTINGS);
      return "it is read-only";
    },
    "a read-only folder"(home) {
      makeReadOnly(home, ".claude");
      return `${home.at(".claude")} is read-only`;
    },
    "a link into a read-only store"(home) {
      const target = home.write("store/settings.json", home.read(SETTINGS));
      rmSync(home.at(SETTINGS));
      symlinkSync(target, home.at(SETTINGS));
      makeReadOnly(home, "store");
      return `it leads to ${target}, and ${home.at("store")} is read-only`;
    },
  };
  const naming = (home: Home, cause: string) =>
    refused(`cannot edit ${home.at(SETTINGS)}, so nothing is changed: ${cause}; make it writable`);

  for (const [name, obstruct] of Object.entries(obstacles)) {
    testAsUser(`setup meets ${name}, and can still print its entries`, async () => {
      await using home = new Home();
      home.write(SETTINGS, "{}\n");
      mkdirSync(home.at(".claude/skills"));
      const [cause, before] = [obstruct(home), contentsOf(home)];
      expect(await ovviAsUser(home, "setup", "claude", "--write")).toMatchObject(naming(home, cause));
      expect(contentsOf(home)).toEqual(before);
      expect((await ovviAsUser(home, "setup", "claude")).stdout).toContain("mcp__ovvi__open");
    });
  }

  testAsUser("uninstall undoes no agent's setup while another's cannot be undone", async () => {
    await using home = new Home();
    for (const agent of ["claude", "pi"]) await home.ovvi(["setup", agent, "--write"]);
    makeReadOnly(home, ".pi/agent");
    const before = contentsOf(home);
    for (const line of ["uninstall", "setup pi --remove"])
      expect(await ovviAsUser(home, ...line.split(" "))).toMatchObject(refused("mcp.json, so nothing is changed"));
    expect(contentsOf(home)).toEqual(before);
  });

  testAsUser("uninstall undoes no setup while a file of its own cannot be removed", async () => {
    await using home = new Home();
    await home.ovvi(["setup", "claude", "--write"]);
    makeReadOnly(home, ".cache/ovvi/bin");
    const before = contentsOf(home);
    const cause = `so nothing is changed: ${home.at(".cache/ovvi/bin")} is read-only`;
    expect(await ovviAsUser(home, "uninstall")).toMatchObject(refused(cause));
    expect(contentsOf(home)).toEqual(before);
  });
});
