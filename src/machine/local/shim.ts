import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { binFolder } from "../../protocol/paths.ts";
import { REVISION, VERSION } from "../../protocol/release.ts";
import { shellWord } from "../../protocol/text.ts";
import { isLowerStamp, stampLine } from "../../protocol/version.ts";
import { replaceFile, replaceLink } from "./replace.ts";

/** Keeps `bin/ovvi`, the one path that runs the client on every machine, in working order. */
export function installShim(home: string, executable: string, moment: "connect" | "tidy"): void {
  const folder = binFolder(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Among builds of one release the last to connect wins, so two listeners never take turns.
  if (moment === "connect" || !existsSync(`${folder}/current`)) pointCurrent(folder, executable);
  const shim = `${folder}/ovvi`;
  if (!isLowerStamp(readText(shim).split("\n")[1] ?? "", REVISION)) return;
  replaceFile(shim, `#!/bin/sh\n${stampLine(REVISION)}\nexec ${shellWord(`${folder}/current`)} "$@"\n`, 0o755);
}

/** `current` never moves to an older release, unless its target is gone. */
function pointCurrent(folder: string, executable: string): void {
  const link = `${folder}/current`;
  if (!existsSync(executable)) return;
  if (existsSync(link) && (realpathSync(link) === realpathSync(executable) || isNewer(link))) return;
  replaceLink(link, executable);
}

function isNewer(program: string): boolean {
  try {
    const text = Bun.spawnSync([program, "--version"], { timeout: 2000 }).stdout.toString();
    const [, version = "0.0.0"] = /^ovvi (\d+\.\d+\.\d+\S*)/m.exec(text) ?? [];
    const stamp = text.split("\n")[1] ?? "";
    if (isLowerStamp(stamp, REVISION)) return false;
    return stamp !== stampLine(REVISION) || Bun.semver.order(version, VERSION) > 0;
  } catch {
    return false;
  }
}

function readText(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}
