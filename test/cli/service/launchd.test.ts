import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { ServiceEnvironment } from "../../../src/cli/service/environment.ts";
import { launchd } from "../../../src/cli/service/launchd.ts";
import { installService, uninstallService } from "../../../src/cli/service/lifecycle.ts";
import { Home, OVVI } from "../../support/home.ts";
import { isAlive } from "../../support/process.ts";
import { fakeLaunchctl, servicePid } from "../../support/supervisors.ts";
import { until } from "../../support/wait.ts";

test.concurrent("the agent takes over, is installed again though launchd at first refuses, and is removed", async () => {
  await using home = new Home();
  fakeLaunchctl(home);
  symlinkSync(OVVI, home.at(".local/bin/ovvi"));
  const agent = launchd(home.env);
  const byHand = await home.serve();

  const first = await installService(agent, "text", home.env);
  expect(first).toEqual({ pid: servicePid(home), replaced: byHand.pid });
  const second = await installService(agent, "text", home.env);
  expect(second).toEqual({ pid: await agent.pid(), replaced: undefined });
  expect(second.pid).not.toBe(first.pid);
  expect(home.list("Library/LaunchAgents")).toEqual(["ovvi.listener.plist"]);

  await uninstallService(agent);
  await until(() => !isAlive(second.pid));
  expect(home.list("Library/LaunchAgents")).toEqual([]);
});

test.concurrent("the agent keeps the key agent it was started with until launchd names another", async () => {
  await using home = new Home();
  fakeLaunchctl(home);
  const environment = new ServiceEnvironment({ ...home.env, OVVI_SERVICE: "launchd", SSH_AUTH_SOCK: "/own" });
  const [stop, seen] = [new AbortController(), []];
  const following = environment.follow(() => seen.push(environment.current.SSH_AUTH_SOCK), stop.signal);
  home.defer(() => following);
  home.defer(() => stop.abort());
  await until(() => home.read("asked").split("\n").length > 2);
  home.write("agent", "/other agent\n");
  await until(() => seen.length > 0);
  expect(seen).toEqual(["/other agent"]);
});

test("a listener that is not the service asks no supervisor", async () => {
  await using home = new Home();
  fakeLaunchctl(home);
  await new ServiceEnvironment(home.env).follow(() => {}, new AbortController().signal);
  expect(home.read("asked")).toBe("");
});

test.concurrent("the installing shell's key agent is used while its socket is there, and the Mac's own otherwise", async () => {
  await using home = new Home();
  fakeLaunchctl(home);
  const shell = home.at("vault.sock");
  const service = { OVVI_SERVICE: "launchd", SSH_AUTH_SOCK: "/own", OVVI_SSH_AUTH_SOCK: shell };
  const environment = new ServiceEnvironment({ ...home.env, ...service });
  expect(environment.current.SSH_AUTH_SOCK).toBe(shell);
  const [stop, seen] = [new AbortController(), []];
  const following = environment.follow(() => seen.push(environment.current.SSH_AUTH_SOCK), stop.signal);
  home.defer(() => following);
  home.defer(() => stop.abort());
  await until(() => seen.length > 0);
  home.write("vault.sock", "");
  await until(() => seen.length > 1);
  expect(seen.slice(0, 2)).toEqual(["/own", shell]);
});
