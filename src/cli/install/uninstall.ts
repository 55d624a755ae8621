import { existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { homeFolder, hostName } from "../../client/host.ts";
import { readPresence } from "../../client/presence.ts";
import { binariesFolder, configFolder, stateFolder } from "../../config/folders.ts";
import { CACHE_LAYOUT } from "../../machine/local/cache-layout.ts";
import {
  checkRemovable,
  clear,
  type Layout,
  leftLines,
  removeIfEmpty,
  removeOwn,
  type Survey,
  survey,
} from "../../machine/local/own-files.ts";
import { programLinks } from "../../machine/local/programs.ts";
import { REVIEWS_LAYOUT } from "../../machine/local/reviews.ts";
import { worktreeMarks } from "../../machine/local/worktree-marks.ts";
import { OvviError } from "../../protocol/errors.ts";
import { cacheFolder, type Environment, reviewsFolder } from "../../protocol/paths.ts";
import { checkEdits, writeRemoval } from "../../setup/write.ts";
import { planUndoing } from "../agent-setups.ts";
import { printLines } from "../lines.ts";
import { supervisorHere } from "../service/here.ts";
import { runningListener, serviceOwner, uninstallService } from "../service/lifecycle.ts";
import { defineVerb } from "../verb.ts";
import { DATA_LAYOUT, STATE_LAYOUT } from "./layouts.ts";
import { installedPath, isInstalledByOvvi } from "./place.ts";

export const uninstall = defineVerb({
  name: "uninstall",
  summary: "Remove what ovvi put on this computer: the agents' setup, the service, the mailbox and the binary",
  args: {
    purge: { type: "boolean", description: "Remove the store too: machines, pairings, inbox, drafts and comments" },
  },
  async run({ purge = false }, env) {
    await refuseIfServed(env);
    const supervisor = supervisorHere(env);
    const owner = serviceOwner(supervisor);
    const { agents, ...undoing } = await planUndoing(env);
    const marks = await worktreeMarks(homeFolder(env));
    const programs = [...programLinks(homeFolder(env)), ...(isInstalledByOvvi(env) ? [installedPath(env)] : [])];
    checkEdits(undoing.edits, "remove");
    const inFolders = surveyFolders(env, purge).flatMap(({ own }) => own);
    checkRemovable([...(owner === "ovvi" ? [supervisor.path] : []), ...inFolders, ...marks, ...programs]);

    // The setups go first, because an agent's hooks must not outlast the program that they run.
    writeRemoval(undoing);
    printLines(agents.map((agent) => `Undid the setup of ${agent}. Restart ${agent} if it is running.`));
    if (owner === "ovvi") {
      await uninstallService(supervisor);
      printLines([`Stopped the service, and removed ${supervisor.path}.`]);
    }
    // The folders are surveyed again, because the listener has only now stopped writing in them.
    const folders = surveyFolders(env, purge);
    for (const found of folders) {
      clear(found);
      if (!existsSync(found.folder)) printLines([`Removed ${found.folder}.`]);
      else if (found.own.length > 0) printLines([`Removed ovvi's files from ${found.folder}.`]);
    }
    if (purge) removeIfEmpty(dirname(reviewsFolder(homeFolder(env))));
    for (const path of [...marks, ...programs]) {
      removeOwn(path);
      printLines([`Removed ${path}.`]);
    }
    printLines([
      ...undoing.left,
      ...leftLines(owner === "person" ? [supervisor.path] : []),
      ...leftLines(lstatSync(installedPath(env), { throwIfNoEntry: false }) ? [installedPath(env)] : []),
      ...keptLines(folders, env),
      "ovvi is uninstalled here. Nothing on another machine has changed.",
    ]);
    return 0;
  },
});

/** The XDG variables can make several of these folders the same. Such a folder is surveyed once, with all layouts. */
function surveyFolders(env: Environment, purge: boolean): Survey[] {
  const places: { folder: string; layout: Layout }[] = [
    { folder: cacheFolder(homeFolder(env)), layout: CACHE_LAYOUT },
    { folder: dirname(binariesFolder(env)), layout: DATA_LAYOUT },
    ...(purge ? [{ folder: reviewsFolder(homeFolder(env)), layout: REVIEWS_LAYOUT }] : []),
    ...(purge ? [{ folder: stateFolder(env), layout: STATE_LAYOUT }] : []),
  ].filter(({ folder }) => existsSync(folder));
  return [...Map.groupBy(places, ({ folder }) => realpathSync(folder))].map(([real, same]) =>
    survey(
      same[0]?.folder ?? real,
      same.flatMap(({ layout }) => layout),
    ),
  );
}

/** Describes what stays. A folder that holds the config or the store is reported as a whole, not file by file. */
function keptLines(cleared: readonly Survey[], env: Environment): (string | false)[] {
  const [state, config, reviews] = [stateFolder(env), configFolder(env), reviewsFolder(homeFolder(env))];
  const store = survey(state, STATE_LAYOUT);
  const hasStore = store.own.length > 0;
  const told = [config, ...(hasStore ? [state] : [])].filter(existsSync).map((folder) => realpathSync(folder));
  const advice =
    store.others.length > 0
      ? "That folder holds other files too."
      : "Delete that folder if you will not use ovvi again.";
  return [
    ...cleared.flatMap(({ folder, others }) =>
      others.length > 0 && !told.includes(realpathSync(folder)) ? leftLines(others) : [],
    ),
    hasStore && `Kept the store, in ${state}. ${advice}`,
    existsSync(reviews) && dirname(reviews) !== state && `Kept your reviews, in ${reviews}.`,
    existsSync(config) && `Kept your config and plugins, in ${config}.`,
  ];
}

/** A listener that went on running would put the mailbox back. */
async function refuseIfServed(env: Environment): Promise<void> {
  if (readPresence(homeFolder(env), hostName()).some(({ remote }) => remote))
    throw new OvviError(
      "busy",
      "a listener on another computer serves this one; run `ovvi machine remove` there first",
    );
  const listener = await runningListener(stateFolder(env));
  const supervisor = supervisorHere(env);
  if (listener && !(serviceOwner(supervisor) === "ovvi" && (await supervisor.pid()) === listener.pid))
    throw new OvviError("busy", `a listener runs outside the service (pid ${listener.pid}); stop it first`);
}
