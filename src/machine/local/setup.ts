import { onAbort } from "../../async/abort.ts";
import { Semaphore } from "../../async/semaphore.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { brief } from "../../protocol/text.ts";
import { checked, type Schema } from "../../rpc/contract.ts";
import type { MachineApi } from "../contract.ts";
import { setupContract } from "../setup.ts";
import { spawnTied } from "./child.ts";
import { stillThere } from "./own-binary.ts";

/**
 * Runs each step in a process of its own, as the verb `setup-step`. Setup reads and writes synchronously, so a slow
 * disk or a folder-permission prompt would otherwise stop the listener.
 */
export function setupSteps(env: Environment, executable: string): MachineApi["setup"] {
  const writers = new Semaphore(1);

  async function run<Result>(words: string[], result: Schema<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    const child = spawnTied([stillThere(executable), "setup-step", ...words], env, "/");
    const watching = onAbort(signal, () => void child.stop());
    const [printed, complaint, code] = await Promise.all([
      new Response(child.stdout).text(),
      new Response(child.stderr).text(),
      child.exited,
    ]);
    watching.cancel();
    if (code === 0) return checked(result, JSON.parse(printed), "setup's result");
    throw new OvviError("failed", brief(complaint.replace(/^ovvi: /, ""), 2000) || `setup ended with the code ${code}`);
  }

  const { list, preview, apply } = setupContract;
  return {
    list: (_params, signal) => run(["list"], list.result, signal),
    preview: ({ agent }, signal) => run(["preview", agent], preview.result, signal),
    apply: ({ agent, digest }, signal) => writers.run(() => run(["apply", agent, digest], apply.result, signal)),
  };
}
