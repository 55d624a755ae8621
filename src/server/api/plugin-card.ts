import { posix } from "node:path";
import * as v from "valibot";
import { cardIn } from "../../cards/card-placer.ts";
import { runOn } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, Bytes, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { bytePieces } from "../../rpc/flow.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { Target } from "../../session/asker.ts";
import { At, Name } from "../../session/ref-schemas.ts";
import type { OpenServerContext } from "../context.ts";
import { cardFolder, targetAt } from "./cards.ts";
import { followPluginStatus, type PluginStatus } from "./plugin-status.ts";

const [MAX_RUN_MS, MAX_RUN_BYTES] = [30_000, 4 * 1024 * 1024];
const MAX_STATE_BYTES = 256 * 1024;

/** `kind` is the plugin that the window shows in the pane. A call is refused once the pane's label names another. */
const PluginPane = v.object({ at: At, kind: Name });
export type PluginPane = v.InferOutput<typeof PluginPane>;

type Printed = { name: "stdout" | "stderr"; base64: string };

export const pluginCardContract = {
  pluginCard: {
    status: stream(PluginPane, typeOnly<PluginStatus>()),
    /** `folder` is the plugin's folder as the person was shown it. */
    trust: call(v.object({ ...PluginPane.entries, folder: v.string() }), NoResult),
    go: call(v.object({ ...PluginPane.entries, arg: v.string() }), NoResult),
    /** Takes standard input. Yields the program's output in pieces, and then how the program ended. */
    run: stream(
      v.object({
        ...PluginPane.entries,
        argv: v.array(v.string()),
        cwd: v.optional(v.string()),
        timeout: v.optional(v.number()),
      }),
      typeOnly<Printed | { code: number | null; truncated: boolean }>(),
      Bytes,
    ),
    state: call(PluginPane, v.string()),
    keep: call(v.object({ ...PluginPane.entries, json: v.string() }), NoResult),
    log: call(v.object({ ...PluginPane.entries, text: v.string() }), NoResult),
  },
};

export function pluginCardApi(context: OpenServerContext): Api<typeof pluginCardContract> {
  const { plugins, catalogue, cardPlacer, store } = context;

  function checkedTarget({ at, kind }: PluginPane): Target {
    const target = targetAt(context, at);
    if (cardIn(target).kind !== kind) throw new RpcError("closed", `pane ${at.pane} no longer shows ${kind}`);
    return target;
  }

  return {
    pluginCard: {
      status: ({ at, kind }, signal) => followPluginStatus(context, at, kind, signal),
      async trust({ folder, ...pane }) {
        const plugin = plugins.registry.find(cardIn(checkedTarget(pane)).kind);
        if (plugin.folder !== folder) throw new OvviError("failed", `${plugin.id} is now in ${plugin.folder}`);
        await plugins.trust(plugin);
      },
      async go({ arg, ...pane }) {
        const target = checkedTarget(pane);
        const from = { machine: target.session.machine, cwd: cardFolder(target) };
        await cardPlacer.replace(target, await catalogue.resolve(arg ? [pane.kind, arg] : [pane.kind], from));
      },
      async *run({ argv, cwd = ".", timeout = MAX_RUN_MS, ...pane }, signal, input) {
        const target = checkedTarget(pane);
        const stdin = Buffer.concat(await Array.fromAsync(input ?? []));
        const ms = Math.min(timeout, MAX_RUN_MS);
        const late = AbortSignal.timeout(ms);
        const program = { argv, stdin, cwd: posix.resolve(cardFolder(target), cwd), limit: MAX_RUN_BYTES };
        const { stdout, stderr, ...end } = await runOn(
          target.session.machine,
          program,
          AbortSignal.any([signal, late]),
        );
        if (late.aborted) throw new RpcError("timeout", `${argv[0]} did not end within ${ms} ms`);
        for (const bytes of bytePieces(stdout)) yield { name: "stdout", base64: bytes.toBase64() };
        for (const bytes of bytePieces(Buffer.from(stderr))) yield { name: "stderr", base64: bytes.toBase64() };
        yield end;
      },
      state: async (pane) => store.plugins.state(pane.kind, cardIn(checkedTarget(pane)).iid) ?? "null",
      async keep({ json, ...pane }) {
        if (Buffer.byteLength(json) > MAX_STATE_BYTES) throw new RpcError("too_large", "a state has at most 256 KiB");
        store.plugins.keepState(pane.kind, cardIn(checkedTarget(pane)).iid, json);
      },
      log: async ({ text, ...pane }) =>
        plugins.buildCache.log(cardIn(checkedTarget(pane)).kind, `${pane.at.pane} ${text}`),
    },
  };
}
