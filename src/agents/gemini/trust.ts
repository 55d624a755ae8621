import { posix } from "node:path";
import { parse } from "jsonc-parser";
import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import { isWithin } from "../../protocol/paths.ts";

const LOOKUP_MS = 10_000;
const READ = `folder=\${GEMINI_CLI_HOME:-$HOME}/.gemini; pwd -P; printf '\\0'; cat "$folder/settings.json"; printf '\\0'
cat "\${GEMINI_CLI_TRUSTED_FOLDERS_PATH:-$folder/trustedFolders.json}"`;

/** Whether Gemini will start in the folder without asking whether to trust it. If that cannot be told, it may ask. */
export async function skipsTrustDialog(machine: Machine, cwd: string): Promise<boolean> {
  const run = { argv: ["sh", "-c", READ], cwd, limit: 4 * 1024 * 1024 };
  const printed = (await runOn(machine, run, AbortSignal.timeout(LOOKUP_MS))).stdout.toString();
  const [real = "", settings = "", rules = ""] = printed.split("\0").map((part) => part.trim());
  if (parse(settings)?.security?.folderTrust?.enabled === false) return true;
  // A rule that distrusts the folder is an answer too.
  return Object.entries(parse(rules) ?? {}).some(([path, level]) =>
    isWithin(real, level === "TRUST_PARENT" ? posix.dirname(path) : path),
  );
}
