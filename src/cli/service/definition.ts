import { dirname } from "node:path";
import { binariesFolder, configFolder, stateFolder } from "../../config/folders.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { installedPath } from "../install/place.ts";
import { shellVariables } from "./shell-variables.ts";
import type { Supervisor } from "./supervisor.ts";

/** Returns the unit or property list for a listener with this shell's folders, proxy, key agent and PATH. */
export function definition(supervisor: Supervisor, env: Environment, session: Environment = {}): string {
  const program = installedPath(env);
  const folders = [...(env.PATH ?? "").split(":"), dirname(program), "/usr/bin", "/bin"];
  const variables = {
    OVVI_SERVICE: supervisor.name,
    PATH: [...new Set(folders.filter((folder) => folder.startsWith("/")))].join(":"),
    XDG_CONFIG_HOME: dirname(configFolder(env)),
    XDG_DATA_HOME: dirname(dirname(binariesFolder(env))),
    XDG_STATE_HOME: dirname(stateFolder(env)),
    ...shellVariables(env, session),
  };
  const unfit = Object.entries(variables).find(([, value]) => /\p{Cc}/u.test(value));
  if (unfit) throw new OvviError("failed", `a service cannot have a control character in ${unfit[0]}`);
  return supervisor.define({ argv: [program, "serve", "--desk"], variables });
}
