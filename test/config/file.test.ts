import { expect, test } from "bun:test";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { ConfigFile } from "../../src/config/file.ts";
import { configFolder } from "../../src/config/folders.ts";
import { Home } from "../support/home.ts";

test("a file that appears, is replaced or is removed takes effect at once", async () => {
  await using home = new Home();
  const file = new ConfigFile(home.at("config.toml"), expect.unreachable);
  expect(file.current().notifications).toBe(true);
  home.write("config.toml", "notifications = false");
  expect(file.current().notifications).toBe(false);
  renameSync(home.write("saved", "always_yield  =  true"), file.path);
  expect(file.current()).toMatchObject({ notifications: true, always_yield: true });
  rmSync(file.path);
  expect(file.current().always_yield).toBe(false);
});

test("a bad edit keeps the last good config and warns once, until it is mended", async () => {
  await using home = new Home();
  const warnings = [];
  const file = new ConfigFile(home.config("notifications = false"), (warning) => warnings.push(warning));
  home.config("notifications = maybe so");
  expect([file.current().notifications, file.current().notifications]).toEqual([false, false]);
  expect(warnings).toEqual([expect.stringContaining("line 1: notifications")]);
  expect(file.fault).toContain(file.path);
  home.config("notifications = true");
  expect([file.current().notifications, file.fault]).toEqual([true, undefined]);
});

test("a config that is bad from the start, or is a folder, is an error", async () => {
  await using home = new Home();
  expect(() => new ConfigFile(home.config("what = 1"), expect.unreachable)).toThrow("line 1: what is not a setting");
  mkdirSync(home.at("folder"));
  expect(() => new ConfigFile(home.at("folder"), expect.unreachable)).toThrow("is not a file");
});

test("XDG_CONFIG_HOME counts only when it is an absolute path", () => {
  const folders = ["/xdg", "relative", ""].map((XDG_CONFIG_HOME) => configFolder({ HOME: "/me", XDG_CONFIG_HOME }));
  expect(folders).toEqual(["/xdg/ovvi", "/me/.config/ovvi", "/me/.config/ovvi"]);
});
