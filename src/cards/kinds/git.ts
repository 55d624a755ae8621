import { posix } from "node:path";
import { abbreviate, BRANCH, isLive, parseGitArg, REVIEWED } from "../../text/git-arg.ts";
import { defineKind } from "../built-in-kind.ts";
import { checkoutOf, resolveChange } from "../git/resolve.ts";
import { OPENS_NOTHING } from "../kind.ts";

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
  // The page reads a git card through the `diff` API, which also knows the card's review.
  methods: {},
  serve: () => ({}),
});
