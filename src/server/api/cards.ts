import { posix } from "node:path";
import * as v from "valibot";
import { cardIn } from "../../cards/card-placer.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoResult } from "../../rpc/contract.ts";
import type { Target } from "../../session/asker.ts";
import { type PaneRef, refOf } from "../../session/ref.ts";
import type { WindowParts } from "../context.ts";
import { At, sent } from "./shapes.ts";

/** What the person does to cards. */
export const cardsContract = {
  cards: {
    close: call(v.object({ at: At }), NoResult),
    back: call(v.object({ at: At }), NoResult),
    /** `words` are those of `ovvi open`. A relative path leads from the card's own. */
    open: call(
      v.object({ at: At, words: v.array(v.string()), how: v.picklist(["replace", "right", "down", "tab", "float"]) }),
      sent<PaneRef>(),
    ),
  },
};

export function targetAt({ atlas }: WindowParts, at: PaneRef): Target {
  const target = atlas.find(at);
  if (!target) throw new OvviError("pane_not_found", `pane ${at.pane} has closed, or its machine is not connected`);
  return target;
}

export function cardsApi(parts: WindowParts): Api<typeof cardsContract> {
  const { catalogue, dealer, view } = parts;
  return {
    cards: {
      close: async ({ at }) => dealer.close(targetAt(parts, at)),
      back: async ({ at }) => dealer.back(targetAt(parts, at)),
      async open({ at, words, how }) {
        const target = targetAt(parts, at);
        const cwd = folderOf(target);
        const content = await catalogue.resolve(words, { machine: target.session.machine, cwd });
        if (how === "replace") return refOf(await dealer.replace(target, content));
        if (how === "float") view.floats.checkRoom();
        const placement = { near: at.pane, way: how === "float" ? "tab" : how, cwd, owner: "" } as const;
        const opened = refOf((await dealer.deal(target.session, content, placement, true)).target);
        if (how === "float") view.floats.raise(opened, false);
        return opened;
      },
    },
  };
}

/** The folder that a card's relative paths lead from. */
export function folderOf(target: Target): string {
  const { arg } = cardIn(target);
  return arg.startsWith("/") ? posix.resolve(arg.slice(0, arg.lastIndexOf("/") + 1)) : (target.pane.cwd ?? "/");
}
