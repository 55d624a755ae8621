import { mkdtempSync, rmSync } from "node:fs";
import { Caller, remoteApi } from "../../src/rpc/caller.ts";
import type { Api, Contract } from "../../src/rpc/contract.ts";
import { serveChannel } from "../../src/rpc/server.ts";
import { SocketStream } from "../../src/rpc/socket.ts";

/** The two ends of a real Unix socket. */
export async function channels() {
  const folder = mkdtempSync("/tmp/ovvi-");
  const accepted = Promise.withResolvers<SocketStream>();
  const server = SocketStream.listen(`${folder}/socket`, accepted.resolve);
  const near = await SocketStream.open({ unix: `${folder}/socket` });
  const far = await accepted.promise;
  rmSync(folder, { recursive: true });
  return { near: near.channel(), far: far.channel(), [Symbol.dispose]: () => server.stop(true) };
}

/** `api` served at the far end and called from the near one. `served` gives the fault that ended the serving. */
export async function link<C extends Contract>(contract: C, api: Api<C>) {
  const ends = await channels();
  const caller = new Caller(ends.near);
  const served = serveChannel(ends.far, contract, api).catch((error) => error);
  return { ...ends, caller, served, remote: remoteApi(contract, () => caller) };
}

/** What `promise` rejects with. */
export function failure(promise: Promise<unknown>) {
  return promise.then(
    (value) => Promise.reject(new Error(`it gave ${JSON.stringify(value)}`)),
    (error) => ({ code: error.code, message: error.message }),
  );
}
