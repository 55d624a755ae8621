import { existsSync, lstatSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { homeFolder, hostName } from "../../client/host.ts";
import { readPresence } from "../../client/presence.ts";
import { binariesFolder, configFolder, stateFolder } from "../../config/folders.ts";
import { unlinkPrograms } from "../../machine/local/programs.ts";
import { OvviError } from "../../protocol/errors.ts";
import { cacheFolder, type Environment } from "../../protocol/paths.ts";
import { undoSetups } from "../agent-setups.ts";
import { printLines } from "../lines.ts";
import { supervisorHere } from "../service/here.ts";
import { runningListener, uninstallService } from "../service/lifecycle.ts";
import { defineVerb } from "../verb.ts";
import { installedPath } from "./place.ts";

export const uninstall = defineVerb({
  name: "uninstall",
  summary: "Remove what ovvi put on this computer: the agents' setup, the service, the mailbox and the binary",
  args: {
    purge: { type: "boolean", description: "Remove the store too: machines, pairings, inbox, drafts and comments" },
  },
  async run({ purge }, env) {
    await refuseIfInUse(env);
    // First, because it can fail on a settings file, and an agent's hooks must not outlast what they run.
    for await (const agent of undoSetups(env))
      printLines([`Undid the setup of ${agent}. Restart ${agent} if it is running.`]);
    const supervisor = supervisorHere(env);
    if (await uninstallService(supervisor)) printLines([`Stopped the service, and removed ${supervisor.path}.`]);
    printLines(unlinkPrograms(homeFolder(env)).map((link) => `Removed ${link}.`));
    const [state, config] = [stateFolder(env), configFolder(env)];
    const paths = [
      cacheFolder(homeFolder(env)),
      dirname(binariesFolder(env)),
      ...(purge ? [state] : []),
      installedPath(env),
    ];
    for (const path of paths.filter((path) => lstatSync(path, { throwIfNoEntry: false }))) {
      rmSync(path, { recursive: path !== installedPath(env), force: true });
      printLines([`Removed ${path}.`]);
    }
    printLines([
      existsSync(state) && `Kept the store, in ${state}. Delete that folder if you will not use ovvi again.`,
      existsSync(config) && `Kept your config and plugins, in ${config}.`,
      "ovvi is uninstalled here. Nothing on another machine has changed.",
    ]);
    return 0;
  },
});

/** A listener that went on running would put the mailbox back. */
async function refuseIfInUse(env: Environment): Promise<void> {
  if (readPresence(homeFolder(env), hostName()).some(({ remote }) => remote))
    throw new OvviError(
      "busy",
      "a listener on another computer serves this one; run `ovvi machine remove` there first",
    );
  const listener = await runningListener(stateFolder(env));
  const supervisor = supervisorHere(env);
  if (listener && !(existsSync(supervisor.path) && (await supervisor.pid()) === listener.pid))
    throw new OvviError("busy", `a listener runs outside the service (pid ${listener.pid}); stop it first`);
}
