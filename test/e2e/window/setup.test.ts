import { expect, test } from "bun:test";
import * as v from "valibot";
import { setupContract } from "../../../src/machine/setup.ts";
import { Home } from "../../support/home.ts";
import { Laptop, relaysOf } from "../../support/laptop.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { makeReadOnly, ovviAsUser, testAsUser } from "../../support/permissions.ts";
import { sshHost, testWithSsh } from "../../support/ssh.ts";
import { until } from "../../support/wait.ts";

const SETTINGS = ".claude/settings.json";
const CLAUDE = { machine: "local", agent: "claude" } as const;

/** Puts programs where only a login shell finds them, as a version manager does. */
function install(home: Home, programs: string[], profile = "") {
  for (const program of programs) home.write(`tools/${program}`, "#!/bin/sh\n", 0o755);
  home.write(".profile", `export PATH="$HOME/tools:$PATH"\n${profile}\n`);
}

async function standings({ api }: PairedWindow, machine = "local") {
  return Object.fromEntries((await api.setup.list({ machine })).map(({ agent, ...status }) => [agent, status]));
}

test.concurrent("the window previews and writes what the terminal would, and a second click changes nothing", async () => {
  await using home = await Home.serving();
  install(home, ["claude"]);
  home.write(".claude.json", '{"primaryApiKey":"secret"}');
  const window = await PairedWindow.open(home);
  expect(await standings(window)).toMatchObject({ claude: { found: true, state: "not_set_up" } });

  const preview = await window.api.setup.preview(CLAUDE);
  const lines = preview.files.flatMap(({ path, about, added }) => [
    `Would write ${about}: ${path}`,
    ...added.map((line) => `  + ${line}`),
  ]);
  expect((await home.ovvi(["setup", "claude"])).stdout).toStartWith(`${lines.join("\n")}\n${preview.allows}\n`);
  expect(JSON.stringify(preview)).not.toContain("secret");
  expect(home.list(".claude")).toEqual([]);

  const click = () => window.api.setup.apply({ ...CLAUDE, digest: preview.digest });
  expect(await Promise.all([click(), click()])).toEqual(["set_up", "set_up"]);
  expect((await home.ovvi(["setup", "claude"])).stdout).toBe("claude is already set up.\n");
  expect(JSON.parse(home.read(".claude.json")).primaryApiKey).toBe("secret");
  expect((await standings(window)).claude).toEqual({ found: true, state: "set_up" });
  home.write(SETTINGS, "{}");
  expect((await standings(window)).claude).toEqual({ found: true, state: "outdated" });
});

test.concurrent("a click is refused once a file has changed, or has broken", async () => {
  await using home = await Home.serving();
  const window = await PairedWindow.open(home);
  const { digest } = await window.api.setup.preview(CLAUDE);
  const click = () => window.api.setup.apply({ ...CLAUDE, digest });

  home.write(SETTINGS, '{"model": "opus"}');
  expect(await click()).toBe("changed");

  home.write(SETTINGS, '{"model": ');
  const broken = `cannot edit ${home.at(SETTINGS)}, so nothing is changed`;
  expect(await click().catch(String)).toContain(broken);
  expect((await standings(window)).claude).toMatchObject({
    state: "unreadable",
    cause: expect.stringContaining(broken),
  });
  expect([home.list(".claude"), home.read(".claude.json")]).toEqual([["settings.json"], ""]);
});

testAsUser("a read-only file is named in the list and the preview, and a click writes nothing", async () => {
  await using home = new Home();
  home.write(SETTINGS, "{}");
  makeReadOnly(home, SETTINGS);
  const cause = `cannot edit ${home.at(SETTINGS)}, so nothing is changed: it is read-only`;
  expect((await ovviAsUser(home, "setup-step", "list")).json[0]).toMatchObject({ state: "not_set_up", cause });
  const { digest, obstacle } = (await ovviAsUser(home, "setup-step", "preview", "claude")).json;
  expect(obstacle).toBe(cause);
  expect((await ovviAsUser(home, "setup-step", "apply", "claude", digest)).stderr).toContain(cause);
  expect(home.list(".claude")).toEqual(["settings.json"]);
});

test.concurrent("a device that can only answer is offered none of it", async () => {
  await using home = await Home.serving();
  const { api } = await PairedWindow.open(home, {}, { scope: "answer" });
  const { digest } = await (await PairedWindow.open(home)).api.setup.preview(CLAUDE);
  const calls = [api.setup.list(CLAUDE), api.setup.preview(CLAUDE), api.setup.apply({ ...CLAUDE, digest })];
  expect(await Promise.all(calls.map((call) => call.catch(({ code }) => code)))).toEqual(
    Array(3).fill("unknown_method"),
  );
  expect(home.list(".claude")).toEqual([]);
});

testWithSsh("a remote machine is set up in its own home, with its login shell's variables", async () => {
  await using laptop = new Laptop();
  const host = await sshHost(laptop, "devbox");
  const profile = 'export CODEX_HOME="$HOME/moved"';
  install(host, ["codex"], profile);
  await laptop.listen();
  await laptop.add("devbox");
  const window = await PairedWindow.open(laptop);
  const codex = { machine: (await laptop.machine("devbox")).id, agent: "codex" } as const;
  expect((await standings(window, codex.machine)).codex).toEqual({ found: true, state: "not_set_up" });
  const { digest, steps } = await window.api.setup.preview(codex);
  expect(steps.join("\n")).toMatch(/^Restart codex.*\nOpen `\/hooks`.*\n.*--approvals --write/);

  install(host, [], 'touch "$HOME/asked"; exec sleep 4');
  const cut = window.api.setup.apply({ ...codex, digest }).catch(String);
  await until(() => host.list(".").includes("asked"), "the click to reach the machine");
  for (const pid of relaysOf(host)) process.kill(pid, "SIGKILL");
  expect(await cut).toContain("the link to devbox was cut, so it is not known whether codex was set up");
  await laptop.connected("devbox", 2);
  expect(host.list("moved")).toEqual([]);

  install(host, [], profile);
  expect(await window.api.setup.apply({ ...codex, digest })).toBe("set_up");
  expect(host.read("moved/hooks.json")).toContain("~/.cache/ovvi/bin/ovvi hook codex");
  expect([host.list(".codex"), laptop.list(".codex"), laptop.list("moved")]).toEqual([[], [], []]);

  laptop.program("ssh", "echo 'no route to host' >&2; exit 255");
  for (const pid of relaysOf(host)) process.kill(pid, "SIGKILL");
  await until(() => window.world.machines.some(({ state }) => state !== "connected"), "the link to be down");
  expect(await window.api.setup.preview(codex).catch(String)).toContain("devbox is not connected");
});

test("a machine's preview is refused if it is too long, and its list if it names an unknown program", () => {
  const file = { path: "/a", about: "the hooks", added: ["{"] };
  const preview = { digest: "0".repeat(64), files: [file], allows: "", steps: [] };
  const accepts = (files: unknown[]) => v.is(setupContract.preview.result, { ...preview, files });
  expect(accepts([file])).toBe(true);
  expect(accepts(Array(17).fill(file))).toBe(false);
  expect(accepts([{ ...file, added: Array(501).fill("{") }])).toBe(false);
  expect(v.is(setupContract.list.result, [{ agent: "sh", found: true, state: "set_up" }])).toBe(false);
});
