import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { EXIT_CODES } from "../../protocol/errors.ts";
import { BUN_VARIABLES, FOLDER_GONE } from "../../protocol/launch.ts";
import { bellProgram, binFolder } from "../../protocol/paths.ts";
import { REVISION, VERSION } from "../../protocol/release.ts";
import { shellWord } from "../../protocol/text.ts";
import { isLowerStamp, stampLine } from "../../protocol/version.ts";
import { writeBell } from "./bell.ts";
import { stillThere } from "./own-binary.ts";
import { isLinkTo, writePrograms } from "./programs.ts";
import { replaceFile, replaceLink } from "./replace.ts";

/** Keeps `bin/ovvi`, the one path that runs the client on every machine, in working order. */
export function installShim(home: string, executable: string, moment: "connect" | "tidy"): void {
  const folder = binFolder(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Among builds of one release the last to connect wins, so two listeners never keep repointing `current`.
  if (moment === "connect" || !existsSync(`${folder}/current`)) pointCurrent(folder, stillThere(executable));
  writePrograms(home);
  if (moment === "connect" || !existsSync(bellProgram(home))) writeBell(home);
  const shim = `${folder}/ovvi`;
  if (!isLowerStamp(readText(shim).split("\n")[1] ?? "", REVISION)) return;
  replaceFile(shim, shimText(`${folder}/current`), 0o755);
}

/** The shim uses only builtins, so it starts no second process. A hook exits 0, as an agent obeys its exit code. */
function shimText(current: string): string {
  const gone = `ovvi: its binary is gone (${current}); start the listener on your computer, which puts it back`;
  return `#!/bin/sh
${stampLine(REVISION)}
unset ${BUN_VARIABLES} ${FOLDER_GONE}
[ . -ef "$PWD" ] || { cd / && export ${FOLDER_GONE}=1; }
[ -x ${shellWord(current)} ] && exec ${shellWord(current)} "$@"
printf '%s\\n' ${shellWord(gone)} >&2
[ "$1" = hook ] || exit ${EXIT_CODES.no_ovvi}
`;
}

/** `current` never moves to an older release, unless its target is gone. */
function pointCurrent(folder: string, executable: string): void {
  const link = `${folder}/current`;
  if (!existsSync(executable) || isLinkTo(link, executable)) return;
  if (existsSync(link) && realpathSync(link) !== realpathSync(executable) && isNewer(link)) return;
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
