import type { Environment } from "../../protocol/paths.ts";
import { outdatedSetups } from "../agent-setups.ts";
import { type Finding, warn } from "./finding.ts";

export async function* checkSetups(env: Environment): AsyncGenerator<Finding> {
  for await (const agent of outdatedSetups(env)) {
    yield warn("setup", `${agent}'s setup is not what this version writes`, `run \`ovvi setup ${agent} --write\``);
  }
}
