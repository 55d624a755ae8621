import type { Environment } from "../../protocol/paths.ts";
import { launchd } from "./launchd.ts";
import type { Supervisor } from "./supervisor.ts";
import { systemd } from "./systemd.ts";

export function supervisorHere(env: Environment): Supervisor {
  return process.platform === "darwin" ? launchd(env) : systemd(env);
}
