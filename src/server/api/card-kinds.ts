import type { KindApiContext } from "../../cards/built-in-kind.ts";
import { cardIn } from "../../cards/card-placer.ts";
import { BUILT_IN_KINDS } from "../../cards/kinds.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Api } from "../../rpc/contract.ts";
import type { OpenServerContext } from "../context.ts";
import { cardFolder, targetAt } from "./cards.ts";

type CardKindsContract = { [Kind in (typeof BUILT_IN_KINDS)[number] as Kind["id"]]: Kind["methods"] };

/** This contract has one group of methods for each built-in kind, under the kind's id. */
export const cardKindsContract = Object.fromEntries(
  BUILT_IN_KINDS.map(({ id, methods }) => [id, methods]),
) as CardKindsContract;

export function cardKindsApi(context: OpenServerContext): Api<CardKindsContract> {
  const groups = BUILT_IN_KINDS.map(({ id, serve }) => [id, serve(contextFor(id, context))]);
  return Object.fromEntries(groups) as Api<CardKindsContract>;
}

function contextFor(id: string, context: OpenServerContext): KindApiContext {
  return {
    store: context.store,
    forwards: context.forwards,
    origin: context.origin,
    machineAt: (at) => targetAt(context, at).session.machine,
    cardAt(at) {
      const target = targetAt(context, at);
      const card = cardIn(target);
      if (card.kind !== id) throw new OvviError("bad_argument", `pane ${at.pane} is not a ${id} card`);
      const from = { machine: target.session.machine, cwd: cardFolder(target) };
      return { arg: card.arg, from };
    },
  };
}
