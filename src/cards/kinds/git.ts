import { posix } from "node:path";
import * as v from "valibot";
import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import { call, stream, typeOnly } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import type { PaneRef } from "../../session/ref.ts";
import { At } from "../../session/ref-schemas.ts";
import { defineKind } from "../built-in-kind.ts";
import { abbreviate, type GitArg, isLive, parseGitArg, REVIEWED } from "../git/arg.ts";
import { readCheckout, textOnOtherBranch } from "../git/checkout.ts";
import { choicesFor, type DiffChoice } from "../git/choices.ts";
import { GeneratedFiles } from "../git/generated.ts";
import { followDiff, type LastReview } from "../git/live.ts";
import { readNewSide } from "../git/new-side.ts";
import { resolveChange } from "../git/resolve.ts";
import { takeSnapshot } from "../git/reviewed.ts";
import type { DiffSnapshot, GitUpdate } from "../git/updates.ts";
import { OPENS_NOTHING } from "../kind.ts";

export const git = defineKind({
  id: "git",
  name: "Git",
  icon: "plusminus",
  description: "A repository's uncommitted changes or its branch, live, or a commit or a range",
  opens: { ...OPENS_NOTHING, git: true, priority: "option" },
  resolve: resolveChange,
  snapshot: async (arg, machine) => takeSnapshot(machine, gitArgOf(arg).root),
  checkout: async (arg, machine) => readCheckout(machine, gitArgOf(arg)),
  textElsewhere: async (arg, machine, path) => textOnOtherBranch(machine, gitArgOf(arg), path),
  standsFor(shown, asked) {
    const [view, subject] = [parseGitArg(shown), parseGitArg(asked)];
    return view?.change === REVIEWED && view.root === subject?.root && isLive(subject.change);
  },
  title(arg) {
    const { root, change } = parseGitArg(arg) ?? {};
    return root && change && `${posix.basename(root) || root} · ${abbreviate(change)}`;
  },
  methods: {
    /** Streams the diff of the card in that pane. For a commit or a range, the stream ends once all is sent. */
    follow: stream(v.object({ at: At }), typeOnly<GitUpdate>()),
    /** Lists the changes that the card can switch to now. */
    changes: call(v.object({ at: At }), typeOnly<{ root: string; choices: DiffChoice[] }>()),
    /** Streams the whole new side of a file, in pieces. `path` is as in the diff. */
    text: stream(v.object({ at: At, path: v.string() }), v.string()),
  },
  serve({ cardAt, store }) {
    function shownAt(at: PaneRef): { machine: Machine; arg: GitArg; review: LastReview } {
      const { arg, from, scope } = cardAt(at);
      const snapshot = (): string | undefined => store.reviews.snapshot(scope());
      return { machine: from.machine, arg: gitArgOf(arg), review: { snapshot, changes: store.reviews.changes } };
    }
    return {
      async *follow({ at }, signal) {
        const { machine, arg, review } = shownAt(at);
        // The import is lazy, so that the hashing code is loaded only once a window shows a diff.
        const { diffUpdates } = await import("../git/updates.ts");
        const generatedFiles = new GeneratedFiles(machine, arg.root);
        let last: DiffSnapshot | undefined;
        for await (const reading of followDiff(machine, arg, signal, { review, early: true })) {
          if ("fault" in reading) {
            last = undefined;
            yield reading;
          } else {
            const generated = await generatedFiles.among(reading.files, signal);
            last = yield* diffUpdates({ ...reading, generated }, last);
          }
        }
      },
      async changes({ at }) {
        const { machine, arg, review } = shownAt(at);
        return { root: arg.root, choices: await choicesFor(machine, arg, Boolean(review.snapshot())) };
      },
      async *text({ at, path }, signal) {
        const { machine, arg } = shownAt(at);
        yield* textPieces(await readNewSide(machine, arg, path, signal));
      },
    };
  },
});

function gitArgOf(arg: string): GitArg {
  const parsed = parseGitArg(arg);
  if (!parsed) throw new OvviError("bad_argument", "this card's label names no repository and change");
  return parsed;
}
