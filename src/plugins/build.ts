import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Manifest } from "./manifest.ts";
import type { ToolResult, Tools } from "./tools.ts";

const SOURCES = ["src/index.ts", "src/index.tsx", "src/index.js", "src/index.jsx"];

function sourceToBundle(folder: string, entry: string): string | undefined {
  const source = SOURCES.find((path) => existsSync(`${folder}/${path}`));
  return source && resolve(folder, source) !== resolve(folder, entry) ? source : undefined;
}

export function canBuild(folder: string, { scripts, ovvi }: Manifest): boolean {
  return Boolean(scripts.build || sourceToBundle(folder, ovvi.entry));
}

/** Builds the entry with the package's script, or by bundling its source. Returns undefined if it has neither. */
export async function build(
  folder: string,
  { scripts, ovvi }: Manifest,
  tools: Tools,
): Promise<ToolResult | undefined> {
  if (scripts.build) return tools.bun(["run", "build"], folder);
  const source = sourceToBundle(folder, ovvi.entry);
  if (!source) return undefined;
  return tools.run([tools.executable, "bundle-plugin", `./${source}`, `./${ovvi.entry}`], folder);
}

/** Returns the entry's real path. Throws if the entry is missing, or is a link that leads out of the folder. */
export function entryPath(folder: string, { ovvi }: Manifest): string {
  const path = resolve(folder, ovvi.entry);
  if (!existsSync(path))
    throw new Error(`its entry ${ovvi.entry} is missing, and there is no ${SOURCES[0]} to build it from`);
  if (!realpathSync(path).startsWith(`${realpathSync(folder)}/`))
    throw new Error(`its entry ${ovvi.entry} leads out of its folder`);
  return realpathSync(path);
}
