import * as v from "valibot";
import { cardIn } from "../../cards/card-placer.ts";
import { type Choices, choicesFor } from "../../cards/git/choices.ts";
import { fromLatin1 } from "../../cards/git/names.ts";
import { MAX_FILE_MIB, readFileDiff } from "../../cards/git/patch.ts";
import type { ShownFile } from "../../cards/git/shown-files.ts";
import { isAbsent } from "../../cards/git/trees.ts";
import { type DiffPiece, type GitUpdate, piecesOf } from "../../cards/git/updates.ts";
import { readVersion } from "../../cards/git/version.ts";
import { OvviError } from "../../protocol/errors.ts";
import { followCard, type GitCard } from "../../review/follow-card.ts";
import type { ShownDiff } from "../../review/shown-diffs.ts";
import { type Api, call, stream, typeOnly } from "../../rpc/contract.ts";
import { bytePieces, textPieces } from "../../rpc/flow.ts";
import type { PaneRef } from "../../session/ref.ts";
import { At, Name } from "../../session/ref-schemas.ts";
import { endOf, parseGitArg } from "../../text/git-arg.ts";
import { markedText } from "../../text/marked-bytes.ts";
import type { ServerContext } from "../context.ts";
import { targetAt } from "./cards.ts";

/** A diff of up to this many bytes loads as it comes into view. A larger one waits for a click. */
const SMALL_DIFF = 512 * 1024;

const ignoreSpace = v.optional(v.boolean());
/** One file of a diff that the card has shown, by the diff's id and the file's key. */
const ofFile = { at: At, shown: Name, key: Name };

export const diffContract = {
  diff: {
    /** Streams the diff of the card in that pane, or with `since`, what has changed since that round. */
    follow: stream(v.object({ at: At, since: v.optional(Name), ignoreSpace }), typeOnly<GitUpdate>()),
    /** Lists the changes that the card can switch to now, and the branches that can be its base. */
    changes: call(v.object({ at: At }), typeOnly<Choices>()),
    /** Streams the whole new side of a file, in pieces. `path` is as in the diff. */
    text: stream(v.object({ at: At, path: v.string() }), v.string()),
    /** Streams the diff of a file that came without its lines. It yields `null` if that is too large. */
    lines: stream(v.object({ ...ofFile, ignoreSpace, evenIfLarge: v.boolean() }), typeOnly<DiffPiece | null>()),
    /** Streams one side of a file, in pieces of base64. */
    bytes: stream(v.object({ ...ofFile, side: v.picklist(["old", "new"]) }), v.string()),
  },
};

export function diffApi(context: ServerContext): Api<typeof diffContract> {
  const { reviews, branchTotals } = context;
  function shownAt(at: PaneRef): GitCard {
    const target = targetAt(context, at);
    const label = cardIn(target);
    const arg = label.kind === "git" && parseGitArg(label.arg);
    if (!arg) throw new OvviError("bad_argument", "this card's label names no repository and change");
    return { machine: target.session.machine, label, arg };
  }
  function fileAt({
    at,
    shown,
    key,
  }: {
    at: PaneRef;
    shown: string;
    key: string;
  }): GitCard & { diff: ShownDiff; file: ShownFile } {
    const card = shownAt(at);
    const diff = reviews.diffs.find(reviews.scopes.of(at.machine, card.label), shown)?.shown;
    const file = diff?.files.get(key);
    if (!diff || !file) throw new OvviError("bad_argument", "the changes have moved on since this was drawn");
    return { ...card, diff, file };
  }
  return {
    diff: {
      async *follow({ at, ...options }, signal) {
        const card = shownAt(at);
        for await (const update of followCard(reviews, card, options, signal)) {
          if (!("pieces" in update)) branchTotals.changedAt(at.machine, card.arg.root);
          yield update;
        }
      },
      async changes({ at }) {
        const { machine, arg, label } = shownAt(at);
        return choicesFor(machine, arg, reviews.diffs.liveSides(reviews.scopes.of(at.machine, label), label.arg));
      },
      async *text({ at, path }, signal) {
        const { machine, arg } = shownAt(at);
        yield* textPieces(markedText(await readVersion(machine, arg.root, { tree: endOf(arg.change) }, path, signal)));
      },
      async *lines({ ignoreSpace, evenIfLarge, ...named }, signal) {
        const { machine, arg, diff, file } = fileAt(named);
        const bytes = evenIfLarge ? MAX_FILE_MIB * 2 ** 20 : SMALL_DIFF;
        const lines = await readFileDiff(machine, arg, diff.sides, { ...file, bytes, ignoreSpace, signal });
        yield* lines ? piecesOf(named.key, lines) : [null];
      },
      async *bytes({ side, ...named }, signal) {
        const { machine, arg, diff, file } = fileAt(named);
        const { old, end, since } = diff.sides;
        if (side === "old" ? !old : isAbsent(file)) return;
        const [version, path] = side === "old" ? [{ tree: old, objects: since?.objects }, file.from] : [{ tree: end }];
        const bytes = await readVersion(machine, arg.root, version, fromLatin1(path ?? file.path), signal);
        for (const piece of bytePieces(bytes)) yield piece.toBase64();
      },
    },
  };
}
