import { onAbort } from "../../async/abort.ts";
import { interleave } from "../../async/interleave.ts";
import { homeFolder } from "../../client/host.ts";
import type { Environment } from "../../protocol/paths.ts";
import { bytePieces } from "../../rpc/flow.ts";
import { writeTo } from "../../rpc/pipe.ts";
import type { MachineApi, Output } from "../contract.ts";
import { type Child, spawnTied } from "./child.ts";
import { lineage } from "./lineage.ts";
import { loginPath, usualPath } from "./login.ts";
import { awaitPermission } from "./permission.ts";
import { processStart } from "./process-start.ts";

export function processes(env: Environment): MachineApi["process"] {
  const home = homeFolder(env);
  let login: Promise<string[]> | undefined;
  /** The `PATH` that an interactive shell last had, which is asked for again only if it lacks a program. */
  let interactive = "";
  let asking: Promise<string[]> | undefined;

  /** The login shell is asked only about a program that this process's own `PATH` lacks. */
  async function pathFor(program: string, cwd: string | undefined): Promise<string> {
    const own = usualPath(env);
    if (Bun.which(program, { PATH: own, cwd })) return own;
    login ??= loginPath(env);
    return [own, ...(await login)].join(":");
  }

  return {
    starts: async ({ pids }) => pids.map(processStart),
    lineage: ({ pid }) => lineage(pid),
    async which({ program }) {
      const found =
        Bun.which(program, { PATH: await pathFor(program, undefined) }) ?? Bun.which(program, { PATH: interactive });
      if (found) return found;
      // Version managers add their folders in the file that only an interactive shell reads.
      asking ??= loginPath(env, true).finally(() => {
        asking = undefined;
      });
      interactive = (await asking).join(":");
      return Bun.which(program, { PATH: interactive });
    },
    async *run({ argv, cwd = home, env: extra }, signal, input) {
      await awaitPermission(cwd);
      if (signal.aborted) return;
      const PATH = await pathFor(argv[0] ?? "", cwd);
      const child = spawnTied(argv, { ...env, PATH, ...extra }, cwd);
      const watching = onAbort(signal, () => void child.stop());
      void feed(child, input);
      try {
        yield* interleave(outputOf(child, "stdout"), outputOf(child, "stderr"), "both");
        yield { code: await child.exited };
      } finally {
        watching.cancel();
        void child.stop();
      }
    },
  };
}

async function feed(child: Child, input: AsyncIterable<Uint8Array> | undefined): Promise<void> {
  try {
    for await (const bytes of input ?? []) await writeTo(child.stdin, bytes);
    await child.stdin.end();
  } catch {
    // The program has stopped reading, or the call was cancelled and is stopping it.
  }
}

async function* outputOf(child: Child, name: "stdout" | "stderr"): AsyncGenerator<Output> {
  for await (const chunk of child[name]) {
    for (const bytes of bytePieces(chunk)) yield name === "stdout" ? { stdout: bytes } : { stderr: bytes };
  }
}
