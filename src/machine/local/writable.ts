import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf } from "../../protocol/errors.ts";

/** Says why a file or folder cannot be written, or cannot be created if it is missing. Returns undefined if it can. */
export function whyUnwritable(path: string): string | undefined {
  if (!existsSync(path)) return whyUnwritable(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return ["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "") ? `${path} is read-only` : messageOf(error);
  }
}
