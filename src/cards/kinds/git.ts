import { posix } from "node:path";
import * as v from "valibot";
import { OvviError } from "../../protocol/errors.ts";
import { stream, typeOnly } from "../../rpc/contract.ts";
import { At } from "../../session/ref-schemas.ts";
import { defineKind } from "../built-in-kind.ts";
import { parseGitArg, resolveChange, UNCOMMITTED } from "../git/arg.ts";
import { followDiff } from "../git/live.ts";
import type { DiffSnapshot, GitUpdate } from "../git/updates.ts";
import { OPENS_NOTHING } from "../kind.ts";

export const git = defineKind({
  id: "git",
  name: "Git",
  icon: "plusminus",
  description: "A repository's uncommitted changes, live, or one commit",
  opens: { ...OPENS_NOTHING, git: true, priority: "option" },
  resolve: resolveChange,
  title(arg) {
    const [, root, change] = /^(.*\/) (\w+)$/.exec(arg) ?? [];
    return (
      root && change && `${posix.basename(root) || root} · ${change === UNCOMMITTED ? change : change.slice(0, 7)}`
    );
  },
  methods: {
    /** What the card in that pane shows. For a commit it ends after one snapshot. */
    follow: stream(v.object({ at: At }), typeOnly<GitUpdate>()),
  },
  serve: ({ cardAt }) => ({
    async *follow({ at }, signal) {
      const card = cardAt(at);
      const arg = parseGitArg(card.arg);
      if (!arg) throw new OvviError("bad_argument", "this card's label names no repository and change");
      // Its hashing is in memory only once a window shows a diff.
      const { updatesOf } = await import("../git/updates.ts");
      let last: DiffSnapshot | undefined;
      for await (const reading of followDiff(card.from.machine, arg, signal)) {
        if ("fault" in reading) {
          last = undefined;
          yield reading;
        } else last = yield* updatesOf(reading, last);
      }
    },
  }),
});
