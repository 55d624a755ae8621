import { existsSync } from "node:fs";
import { stateFolder } from "../../config/folders.ts";
import { printLines } from "../lines.ts";
import { supervisorHere } from "../service/here.ts";
import { runningListener, startService } from "../service/lifecycle.ts";
import { defineVerb } from "../verb.ts";
import { placeBinaries } from "./place.ts";

export const install = defineVerb({
  name: "install",
  summary: "Put this binary in ~/.local/bin, and keep the other platforms' binaries from beside it",
  args: {},
  async run(_, env) {
    printLines(placeBinaries(process.execPath, env));
    const supervisor = supervisorHere(env);
    const hasService = existsSync(supervisor.path);
    // A service that the person has stopped stays stopped.
    if (hasService && (await supervisor.pid().catch(() => undefined))) {
      printLines([`The service is restarted (pid ${(await startService(supervisor, env)).pid}).`]);
      return 0;
    }
    const listener = await runningListener(stateFolder(env));
    printLines([
      hasService && "The service is installed but not running. `ovvi service install` starts it.",
      listener !== undefined &&
        `The listener (pid ${listener.pid}) still runs the ovvi ${listener.version} that it started with. ` +
          "Stop it and start it again to upgrade it and its hosts.",
    ]);
    return 0;
  },
});
