import { posix } from "node:path";
import * as v from "valibot";
import { cardIn } from "../../cards/card-placer.ts";
import { parseLabel } from "../../cards/label.ts";
import { subjectOf } from "../../comments/scope.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoResult, typeOnly } from "../../rpc/contract.ts";
import type { Target } from "../../session/asker.ts";
import { type PaneRef, refOf } from "../../session/ref.ts";
import { At, Name } from "../../session/ref-schemas.ts";
import type { ServerContext } from "../context.ts";

export const cardsContract = {
  cards: {
    close: call(v.object({ at: At }), NoResult),
    back: call(v.object({ at: At }), NoResult),
    /**
     * `words` are the arguments of `ovvi open`. A relative path is resolved against the card's folder. With `linked`,
     * comments on the file that opens join those of the card that it was reached from. With `agent`, the path is
     * resolved against that agent's folder, and the card goes on the desk.
     */
    open: call(
      v.union([
        v.object({
          at: At,
          words: v.array(v.string()),
          how: v.picklist(["replace", "right", "down", "tab", "float"]),
          linked: v.optional(v.boolean()),
        }),
        v.object({ agent: Name, words: v.array(v.string()) }),
      ]),
      typeOnly<PaneRef>(),
    ),
    /** Returns the card of the agent's branch: its open review's, or else an unlisted card on the desk. */
    changes: call(v.object({ agent: Name }), typeOnly<PaneRef>()),
  },
};

export function targetAt({ sessionIndex }: ServerContext, at: PaneRef): Target {
  const target = sessionIndex.find(at);
  if (!target) throw new OvviError("pane_not_found", `pane ${at.pane} has closed, or its machine is not connected`);
  return target;
}

export function cardsApi(context: ServerContext): Api<typeof cardsContract> {
  const { catalogue, cardPlacer, cardOwners, agentCards, agents, view, reviews } = context;
  return {
    cards: {
      close: async ({ at }) => cardPlacer.close(targetAt(context, at)),
      back: async ({ at }) => cardPlacer.back(targetAt(context, at)),
      changes: async ({ agent }) => refOf(await agentCards.changes(agent)),
      async open(request) {
        if ("agent" in request) return refOf(await agentCards.open(request.agent, request.words));
        const { at, words, how, linked } = request;
        const target = targetAt(context, at);
        const card = parseLabel(target.pane.label);
        const cwd = card ? cardFolder(target) : (target.pane.cwd ?? "/");
        const scope = card && reviews.scopes.of(at.machine, card);
        const from = { machine: target.session.machine, cwd, branch: scope && subjectOf(scope).branch };
        const content = { ...(await catalogue.resolve(words, from)), scope: linked ? scope : undefined };
        if (how === "replace") return refOf(await cardPlacer.replace(target, content));
        if (how === "float") view.floats.checkRoom();
        const beside = target.session === target.session.cardHolder ? undefined : at;
        const owner = beside ? JSON.stringify(beside) : "";
        const placement = { near: at.pane, way: how === "float" ? "tab" : how, cwd, owner, beside } as const;
        const placed = await cardPlacer.place(target.session, content, placement, true);
        for (const agent of card ? (cardOwners.of(at.machine, card.iid) ?? []) : [agents.inPane(target)?.id])
          agentCards.credit(placed, agent);
        const opened = refOf(placed.target);
        if (how === "float") view.floats.raise(opened, false);
        return opened;
      },
    },
  };
}

/** Returns the folder that a card's relative paths are resolved against. */
export function cardFolder(target: Target): string {
  const { arg } = cardIn(target);
  return arg.startsWith("/") ? posix.resolve(arg.slice(0, arg.lastIndexOf("/") + 1)) : (target.pane.cwd ?? "/");
}
