import { readFileSync } from "node:fs";
import { Home } from "../support/home.ts";
import { folderOf } from "./fixture.ts";

/** The files that `ovvi setup` writes for every agent, by path. The skills are prose, and are left out. */
export async function recordSetup() {
  await using home = new Home();
  for (const agent of ["claude", "codex", "pi", "opencode"]) await home.ovvi(["setup", agent, "--write"]);
  const paths = [...new Bun.Glob("**").scanSync({ cwd: home.path, dot: true })].sort();
  const kept = paths.filter((path) => !path.endsWith("SKILL.md") && !path.startsWith(".cache/ovvi/bin/"));
  return Object.fromEntries(kept.map((path) => [path, home.read(path).replaceAll(home.path, "@HOME@")]));
}

export function loadSetup(home: Home, version: string) {
  const files = JSON.parse(readFileSync(`${folderOf(version)}/setup.json`, "utf8"));
  for (const [path, text] of Object.entries(files)) home.write(path, text.replaceAll("@HOME@", home.path));
}
