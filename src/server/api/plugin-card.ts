import { posix } from "node:path";
import * as v from "valibot";
import { cardIn } from "../../cards/card-placer.ts";
import { runOn } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, Bytes, call, NoResult, stream } from "../../rpc/contract.ts";
import { piecesOf } from "../../rpc/flow.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { Target } from "../../session/asker.ts";
import type { ServedParts } from "../context.ts";
import { folderOf, targetAt } from "./cards.ts";
import { followStanding, type Standing } from "./plugin-status.ts";
import { At, Name, sent } from "./shapes.ts";

const [MAX_RUN_MS, MAX_RUN_BYTES] = [30_000, 4 * 1024 * 1024];
const MAX_STATE_BYTES = 256 * 1024;

/** `kind` is the plugin that the window shows there. A call is refused once the pane's label names another. */
const Seat = v.object({ at: At, kind: Name });
export type Seat = v.InferOutput<typeof Seat>;

type Printed = { name: "stdout" | "stderr"; base64: string };

/** What the window asks for a plugin's card. */
export const pluginFramesContract = {
  pluginCard: {
    standing: stream(Seat, sent<Standing>()),
    /** `folder` is the one that the person was shown. */
    trust: call(v.object({ ...Seat.entries, folder: v.string() }), NoResult),
    go: call(v.object({ ...Seat.entries, arg: v.string() }), NoResult),
    /** Takes standard input. Yields the output in pieces, and then how it ended. */
    run: stream(
      v.object({
        ...Seat.entries,
        argv: v.array(v.string()),
        cwd: v.optional(v.string()),
        timeout: v.optional(v.number()),
      }),
      sent<Printed | { code: number | null; truncated: boolean }>(),
      Bytes,
    ),
    state: call(Seat, v.string()),
    keep: call(v.object({ ...Seat.entries, json: v.string() }), NoResult),
    log: call(v.object({ ...Seat.entries, text: v.string() }), NoResult),
  },
};

export function pluginFramesApi(parts: ServedParts): Api<typeof pluginFramesContract> {
  const { plugins, catalogue, dealer, store } = parts;

  function seated({ at, kind }: Seat): Target {
    const target = targetAt(parts, at);
    if (cardIn(target).kind !== kind) throw new RpcError("closed", `pane ${at.pane} no longer shows ${kind}`);
    return target;
  }

  return {
    pluginCard: {
      standing: ({ at, kind }, signal) => followStanding(parts, at, kind, signal),
      async trust({ folder, ...seat }) {
        const plugin = plugins.registry.find(cardIn(seated(seat)).kind);
        if (plugin.folder !== folder) throw new OvviError("failed", `${plugin.id} is now in ${plugin.folder}`);
        await plugins.trust(plugin);
      },
      async go({ arg, ...seat }) {
        const target = seated(seat);
        const from = { machine: target.session.machine, cwd: folderOf(target) };
        await dealer.replace(target, await catalogue.resolve(arg ? [seat.kind, arg] : [seat.kind], from));
      },
      async *run({ argv, cwd = ".", timeout = MAX_RUN_MS, ...seat }, signal, input) {
        const target = seated(seat);
        const stdin = Buffer.concat(await Array.fromAsync(input ?? []));
        const ms = Math.min(timeout, MAX_RUN_MS);
        const late = AbortSignal.timeout(ms);
        const program = { argv, stdin, cwd: posix.resolve(folderOf(target), cwd), limit: MAX_RUN_BYTES };
        const { stdout, stderr, ...end } = await runOn(
          target.session.machine,
          program,
          AbortSignal.any([signal, late]),
        );
        if (late.aborted) throw new RpcError("timeout", `${argv[0]} did not end within ${ms} ms`);
        for (const bytes of piecesOf(stdout)) yield { name: "stdout", base64: bytes.toBase64() };
        for (const bytes of piecesOf(Buffer.from(stderr))) yield { name: "stderr", base64: bytes.toBase64() };
        yield end;
      },
      state: async (seat) => store.plugins.state(seat.kind, cardIn(seated(seat)).iid) ?? "null",
      async keep({ json, ...seat }) {
        if (Buffer.byteLength(json) > MAX_STATE_BYTES) throw new RpcError("too_large", "a state has at most 256 KiB");
        store.plugins.keepState(seat.kind, cardIn(seated(seat)).iid, json);
      },
      log: async ({ text, ...seat }) => plugins.shelf.log(cardIn(seated(seat)).kind, `${seat.at.pane} ${text}`),
    },
  };
}
