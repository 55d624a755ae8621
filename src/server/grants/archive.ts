import { posix } from "node:path";
import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import { brief } from "../../protocol/text.ts";

const KEPT_STDERR = 16 * 1024;

/** The person's own tar options could follow links. GNU tar reads escapes in names, and Apple's adds `._` files. */
const TAR_ENV = { TAR_OPTIONS: "--no-unquote", GZIP: "", COPYFILE_DISABLE: "1", LC_ALL: "C.UTF-8", LANGUAGE: "en" };

/** GNU tar exits with 1 after these warnings, which are usual where an agent works, but its archive is sound. */
const HARMLESS = /(file changed as we read it|File removed before we read it|socket ignored)$/;

/** Streams a folder as a `.tar.gz`, made by the machine's own tar. A symbolic link is stored as a link. */
export async function* archiveOf(machine: Machine, folder: string, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const argv = ["tar", "-czf", "-", `./${posix.basename(folder)}`];
  let stderr = "";
  let code: number | undefined;
  for await (const output of machine.process.run({ argv, cwd: posix.dirname(folder), env: TAR_ENV }, signal)) {
    if ("stdout" in output) yield output.stdout;
    else if ("code" in output) code = output.code;
    else if (stderr.length < KEPT_STDERR) stderr += Buffer.from(output.stderr).toString();
  }
  const fault = stderr
    .split("\n")
    .slice(0, -1)
    .find((line) => !HARMLESS.test(line));
  if (code === 0 || (code === 1 && stderr !== "" && fault === undefined) || signal.aborted) return;
  throw new OvviError("failed", brief(fault ?? "tar did not finish", 300));
}
