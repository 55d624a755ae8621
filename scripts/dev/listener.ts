import { join } from "node:path";
import { ServiceEnvironment } from "../../src/cli/service/environment.ts";
import { stateFolder } from "../../src/config/folders.ts";
import { lockState } from "../../src/store/lock.ts";
import { startListener } from "../../src/wiring/listener.ts";
import { createLogger } from "../../src/wiring/logger.ts";
import { LivePage } from "./live-page.ts";

// The listener runs its own executable to build a plugin, and links to it for the agents' hooks.
process.execPath = `${process.env.HOME}/bin/ovvi`;
process.on("unhandledRejection", (error) => console.error(error));

const lock = lockState(stateFolder(process.env));
if (!lock) throw new Error("another listener is running in this home");
await startListener({
  desk: true,
  environment: new ServiceEnvironment(process.env),
  logger: createLogger(),
  lock,
  assets: new LivePage(join(import.meta.dir, "../..")),
  failed: console.error,
});
