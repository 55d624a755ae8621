import { posix } from "node:path";
import * as v from "valibot";
import { parseLabel } from "../../cards/label.ts";
import { OvviError } from "../../protocol/errors.ts";
import { DESK } from "../../protocol/pane.ts";
import { type Api, call, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import { type PaneRef, refOf } from "../../session/ref.ts";
import { Name } from "../../session/ref-schemas.ts";
import { DraftHeading } from "../../store/drafts.ts";
import type { ServerContext } from "../context.ts";

/** This limit is twice the size of the largest file that can be edited. */
const MAX_DRAFT_LENGTH = 64 * 1024 * 1024;

const Key = v.pick(DraftHeading, ["key"]);

export const draftsContract = {
  drafts: {
    /** Takes the text in pieces, and keeps it only once it is whole. */
    keep: stream(DraftHeading, v.never(), v.string()),
    /** Yields the draft's `meta` and then its text in pieces, or nothing if there is no such draft. */
    read: stream(Key, typeOnly<{ meta?: string } | string>()),
    drop: call(Key, NoResult),
    /** Returns a card that shows the file: one that is open already, or else a new one on its machine's desk. */
    open: call(v.object({ machine: Name, path: v.string() }), typeOnly<PaneRef>()),
  },
};

export function draftsApi({ store, sessionIndex, catalogue, cardPlacer }: ServerContext): Api<typeof draftsContract> {
  const { drafts } = store;
  return {
    drafts: {
      async *keep(heading, _signal, pieces) {
        let text = "";
        for await (const piece of pieces ?? []) {
          text += piece;
          if (text.length > MAX_DRAFT_LENGTH) throw new OvviError("bad_argument", "the text is too long to keep");
        }
        drafts.keep(heading, text);
        yield* [];
      },
      async *read({ key }) {
        const draft = drafts.read(key);
        if (draft) yield* [{ meta: draft.meta }, ...textPieces(draft.text)];
      },
      drop: async ({ key }) => drafts.drop(key),
      async open({ machine, path }) {
        const desk = sessionIndex.session({ machine, session: DESK });
        if (!desk) throw new OvviError("failed", "that file's machine is not connected");
        const content = await catalogue.resolve(["explorer", path], { machine: desk.machine, cwd: "/" });
        const showing = sessionIndex
          .panes()
          .find(({ session, pane }) => session.machine.id === machine && parseLabel(pane.label)?.arg === content.arg);
        const placement = { near: DESK, way: "tab", cwd: posix.dirname(path), owner: "" } as const;
        return refOf(showing ?? (await cardPlacer.place(desk, content, placement, true)).target);
      },
    },
  };
}
