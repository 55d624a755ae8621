import { existsSync } from "node:fs";
import { printLines } from "../lines.ts";
import { supervisorHere } from "../service/here.ts";
import { startService } from "../service/lifecycle.ts";
import { defineVerb } from "../verb.ts";
import { placeBinaries } from "./place.ts";

export const install = defineVerb({
  name: "install",
  summary: "Put this binary in ~/.local/bin, and keep the other platforms' binaries from beside it",
  args: {},
  async run(_, env) {
    printLines(placeBinaries(process.execPath, env));
    const supervisor = supervisorHere(env);
    if (!existsSync(supervisor.path)) return 0;
    // One that the person has stopped stays stopped.
    if (await supervisor.pid().catch(() => undefined)) {
      printLines([`The service is restarted (pid ${(await startService(supervisor, env)).pid}).`]);
    } else printLines(["The service is installed but not running. `ovvi service install` starts it."]);
    return 0;
  },
});
