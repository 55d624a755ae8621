import { homeFolder } from "../client/host.ts";
import type { Environment } from "../protocol/paths.ts";

/** The XDG rules say to ignore an empty or relative value. */
export function baseFolder(env: Environment, variable: string, fallback: string): string {
  const value = env[variable];
  return value?.startsWith("/") ? value : `${homeFolder(env)}/${fallback}`;
}

export function configFolder(env: Environment): string {
  return `${baseFolder(env, "XDG_CONFIG_HOME", ".config")}/ovvi`;
}

export function stateFolder(env: Environment): string {
  return `${baseFolder(env, "XDG_STATE_HOME", ".local/state")}/ovvi`;
}

/** Where other platforms' binaries are kept, for the machines that need them. */
export function binariesFolder(env: Environment): string {
  return `${baseFolder(env, "XDG_DATA_HOME", ".local/share")}/ovvi/binaries`;
}

export function configPath(env: Environment): string {
  return `${configFolder(env)}/config.toml`;
}
