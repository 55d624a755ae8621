import { ConfigFile } from "../../config/file.ts";
import { configPath, stateFolder } from "../../config/folders.ts";
import type { ControlApi } from "../../listener/control/contract.ts";
import { machinesApi } from "../../listener/control/machines.ts";
import { connectControl } from "../../listener/control/socket.ts";
import { RemoteMachines } from "../../listener/remote-machines.ts";
import { ownBinary } from "../../machine/local/own-binary.ts";
import { Binaries } from "../../machine/remote/binaries.ts";
import type { Environment } from "../../protocol/paths.ts";
import { Store } from "../../store/store.ts";

export type MachinesApi = ControlApi["machines"];

/** Gives `job` the listener's machines. With no listener running, this process dials for as long as the job lasts. */
export async function withMachines<Result>(
  env: Environment,
  job: (machines: MachinesApi, listening: boolean) => Promise<Result>,
): Promise<Result> {
  const control = await connectControl(stateFolder(env));
  if (control) return job(control.machines, true);
  const store = Store.open(stateFolder(env));
  const config = new ConfigFile(configPath(env), () => {});
  const binaries = new Binaries(ownBinary(env), env, () => config.current().releases_url);
  const idle = { ready: Promise.resolve(), leave: async (): Promise<void> => {} };
  const remotes = new RemoteMachines(store.machines, { env, listener: store.listenerId(), binaries }, () => () => idle);
  try {
    return await job(machinesApi(remotes, store.machines), false);
  } finally {
    await remotes.stop();
    store.close();
  }
}
