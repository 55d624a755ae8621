import { existsSync } from "node:fs";
import { stateFolder } from "../../config/folders.ts";
import { messageOf } from "../../protocol/errors.ts";
import { binFolder, type Environment } from "../../protocol/paths.ts";
import { findDamage, repairAdvice, storePath } from "../../store/damage.ts";
import { type Finding, fail, ok, skip } from "./finding.ts";

const START_DEADLINE_MS = 10_000;

/** `expected` says whether this machine is served by a listener that writes a shim. */
export function* checkShim(home: string, expected: boolean, env: Environment): Generator<Finding> {
  const shim = `${binFolder(home)}/ovvi`;
  if (!expected && !existsSync(shim)) return;
  const fault = startFault(shim, env);
  const fix =
    "a listener puts it back by itself; if this lasts, run `ovvi install` on your computer and restart its listener";
  yield fault
    ? fail("shim", `${shim}, which agents and their hooks run, fails: ${fault}`, fix)
    : ok("shim", `${shim} runs`);
}

function startFault(shim: string, env: Environment): string | undefined {
  try {
    const { success, stderr, exitCode } = Bun.spawnSync([shim, "--version"], { env, timeout: START_DEADLINE_MS });
    return success
      ? undefined
      : stderr
          .toString()
          .replace(/^ovvi: |;.*/gs, "")
          .trim() || `exit ${exitCode}`;
  } catch (error) {
    return messageOf(error);
  }
}

export function* checkStore(env: Environment): Generator<Finding> {
  const path = storePath(stateFolder(env));
  if (!existsSync(path)) return;
  try {
    const damage = findDamage(path);
    yield damage ? fail("store", `${path} is damaged: ${damage}`, repairAdvice(path)) : ok("store", `${path} is sound`);
  } catch (error) {
    yield skip("store", `cannot read ${path}: ${messageOf(error)}`);
  }
}
