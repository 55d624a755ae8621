import { type Api, type CallMethod, type Contract, methodsOf, type StreamMethod } from "../../rpc/contract.ts";
import { type WindowApi, windowContract } from "../api/contract.ts";
import { watchWorld } from "../api/world.ts";
import { worldUpdates } from "../api/world-updates.ts";
import type { OpenServerContext } from "../context.ts";
import { answerDrafts } from "./drafts.ts";
import { answerFiles } from "./files.ts";
import { type AccessRule, ANSWER_RULES } from "./rules.ts";
import { type AccessClaim, notShown, Shown } from "./shown.ts";
import { answerWorld } from "./world.ts";

type MethodTable<Entry> = Record<string, Record<string, Entry> | undefined>;

/** Builds the smaller contract and API that a device of the scope `answer` is served in place of `full`. */
export function answerService(
  full: WindowApi,
  context: OpenServerContext,
  build: string,
): { contract: Contract; api: Api<Contract> } {
  const shown = new Shown(context);
  const ruled: WindowApi = { ...full, ...answerFiles(context, shown) };
  const narrowed: { [Group in keyof WindowApi]?: Partial<WindowApi[Group]> } = {
    window: {
      ping: full.window.ping,
      world: (_params, signal) => worldUpdates(answerWorld(watchWorld(context, build, signal), shown)),
    },
    drafts: answerDrafts(full.drafts, context.store.drafts, shown),
  };

  async function claimOf(rule: AccessRule<unknown>, params: unknown): Promise<AccessClaim> {
    const claim = await rule(params, shown);
    if (claim && shown.holds(claim)) return claim;
    throw notShown();
  }

  function guardCall(rule: AccessRule<unknown>, method: CallMethod<unknown, unknown>): typeof method {
    return async (params, signal) => {
      await claimOf(rule, params);
      return method(params, signal);
    };
  }

  function guardStream(rule: AccessRule<unknown>, method: StreamMethod<unknown, unknown, unknown>): typeof method {
    return async function* (params, signal, input) {
      const claim = await claimOf(rule, params);
      const ended = new AbortController();
      const held = AbortSignal.any([signal, ended.signal]);
      // The check waits for a microtask, because a review's next round replaces the last one in two steps.
      context.pending.changes.listen(() => queueMicrotask(() => shown.holds(claim) || ended.abort()), held);
      for await (const item of method(params, held, input)) if (shown.holds(claim)) yield item;
    };
  }

  const [contract, api]: [Contract, Record<string, Record<string, unknown>>] = [{}, {}];
  for (const { group, name, spec } of methodsOf(windowContract)) {
    const rule = (ANSWER_RULES as MethodTable<AccessRule<unknown>>)[group]?.[name];
    const whole = (ruled as MethodTable<unknown>)[group]?.[name] as never;
    const guarded = rule && ("result" in spec ? guardCall(rule, whole) : guardStream(rule, whole));
    const method = guarded ?? (narrowed as MethodTable<unknown>)[group]?.[name];
    if (!method) continue;
    contract[group] = { ...contract[group], [name]: spec };
    api[group] = { ...api[group], [name]: method };
  }
  return { contract, api: api as Api<Contract> };
}
