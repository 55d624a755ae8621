import { posix } from "node:path";
import * as v from "valibot";
import { OvviError } from "../../protocol/errors.ts";
import type { ShownDiff } from "../../review/shown-diffs.ts";
import { call, stream, typeOnly } from "../../rpc/contract.ts";
import { bytePieces, textPieces } from "../../rpc/flow.ts";
import type { PaneRef } from "../../session/ref.ts";
import { At, Name } from "../../session/ref-schemas.ts";
import { markedText } from "../../text/marked-bytes.ts";
import { defineKind } from "../built-in-kind.ts";
import { abbreviate, BRANCH, endOf, isLive, parseGitArg, REVIEWED } from "../git/arg.ts";
import { type Choices, choicesFor } from "../git/choices.ts";
import { fromLatin1 } from "../git/names.ts";
import { MAX_FILE_MIB, readFileDiff } from "../git/patch.ts";
import { checkoutOf, resolveChange } from "../git/resolve.ts";
import { followCard, type GitCard } from "../git/serve.ts";
import type { ShownFile } from "../git/shown-files.ts";
import { isAbsent } from "../git/trees.ts";
import { type DiffPiece, type GitUpdate, piecesOf } from "../git/updates.ts";
import { readVersion } from "../git/version.ts";
import { OPENS_NOTHING } from "../kind.ts";

/** A diff of up to this many bytes loads as it comes into view. A larger one waits for a click. */
const SMALL_DIFF = 512 * 1024;

const ignoreSpace = v.optional(v.boolean());
/** One file of a diff that the card has shown, by the diff's id and the file's key. */
const ofFile = { at: At, shown: Name, key: Name };

export const git = defineKind({
  id: "git",
  name: "Git",
  icon: "plusminus",
  description: "A repository's uncommitted changes or its branch, live, or a commit or a range",
  opens: { ...OPENS_NOTHING, git: true, priority: "option" },
  resolve: resolveChange,
  checkout: checkoutOf,
  standsFor(shown, asked) {
    const [view, subject] = [parseGitArg(shown), parseGitArg(asked)];
    if (!view || view.root !== subject?.root) return false;
    // The person may have chosen another base than the agent's.
    return view.change === REVIEWED ? isLive(subject.change) : view.change === BRANCH && subject.change === BRANCH;
  },
  title(arg) {
    const { root, change } = parseGitArg(arg) ?? {};
    return root && change && `${posix.basename(root) || root} · ${abbreviate(change)}`;
  },
  methods: {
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
  serve({ cardAt, reviews }) {
    function shownAt(at: PaneRef): GitCard {
      const { label, from } = cardAt(at);
      const arg = parseGitArg(label.arg);
      if (!arg) throw new OvviError("bad_argument", "this card's label names no repository and change");
      return { machine: from.machine, label, arg };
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
      async *follow({ at, ...options }, signal) {
        yield* followCard(reviews, shownAt(at), options, signal);
      },
      async changes({ at }) {
        const { machine, arg } = shownAt(at);
        return choicesFor(machine, arg);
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
    };
  },
});
