import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import type { Manifest } from "./manifest.ts";
import { noScriptFlags, succeeded } from "./source.ts";
import type { Tools } from "./tools.ts";

interface InstallOptions {
  /** Whether the package is about to be built, and so needs its `devDependencies` too. */
  building: boolean;
  /** The staging folder of a package that was just fetched, whose node_modules may hold only what it bundles. */
  staging?: string;
}

/** Installs the package's dependencies, unless it has them all. None of their scripts runs. */
export async function installDependencies(
  folder: string,
  manifest: Manifest,
  tools: Tools,
  { building, staging }: InstallOptions,
): Promise<void> {
  const wanted = Object.entries({ ...manifest.dependencies, ...(building && manifest.devDependencies) });
  if (wanted.every(([name, range]) => !staging && isInstalled(folder, name, String(range)))) return;
  const scratch = mkdtempSync(`${staging ?? tmpdir()}/ovvi-dependencies-`);
  try {
    const args = ["install", ...noScriptFlags(scratch), "--no-save", ...(building ? [] : ["--omit=dev"])];
    succeeded("install its dependencies", await tools.bun(args, folder));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Looks where an import would. Any version satisfies a range that names none, such as a tag or a path. */
function isInstalled(folder: string, name: string, range: string): boolean {
  const path = `${folder}/node_modules/${name}/package.json`;
  if (!existsSync(path)) return folder !== "/" && isInstalled(dirname(folder), name, range);
  return (
    !/^[\d^~<>=]/.test(range) || Bun.semver.satisfies(String(JSON.parse(readFileSync(path, "utf8")).version), range)
  );
}
