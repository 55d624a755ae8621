import type { MessageRef } from "../../agents/messages/outboxes.ts";
import { PLAN, scopePath } from "../../comments/scope.ts";
import type { WindowApi } from "../api/contract.ts";
import type { Purpose } from "../grants/file-grant.ts";
import { type AccessClaim, isBelow, type Shown } from "./shown.ts";

/** Returns the claim that would allow a call, or undefined if no item could show what the call asks for. */
export type AccessRule<Params> = (
  params: Params,
  shown: Shown,
) => AccessClaim | undefined | Promise<AccessClaim | undefined>;

type AccessRules = {
  [Group in keyof WindowApi]?: {
    [Name in keyof WindowApi[Group]]?: WindowApi[Group][Name] extends (
      params: infer Params,
      ...rest: never[]
    ) => unknown
      ? AccessRule<Params>
      : never;
  };
};

const byItem: AccessRule<{ id: string }> = ({ id }) => ({ item: id });
const byMessage: AccessRule<MessageRef> = (message) => ({ message });
const byScope: AccessRule<{ scope: string }> = ({ scope }) => ({ scope });
const byFile: AccessRule<{ machine: string; path: string }> = (file, shown) => shown.file(file);

/** A grant reaches beside its file only for the kind of file that a card shows with that purpose. */
const DOCUMENTS: Record<Purpose, RegExp> = { alone: /./, images: /\.(md|markdown|ipynb)$/i, page: /\.(html?|xhtml)$/i };

/** Allows an answer only if the draft that it drops belongs to the same item. */
const byItemAndDraft: AccessRule<{ id: string; draft?: string }> = ({ id, draft }, shown) =>
  draft === undefined || Bun.deepEquals(shown.draft(draft), { item: id }) ? { item: id } : undefined;

/**
 * The window's methods that a device of the scope `answer` may call, each for as long as its claim holds. A method that
 * is added to the window is not offered to such a device until it has a rule here.
 */
export const ANSWER_RULES: AccessRules = {
  pending: { answer: byItemAndDraft, attachment: byItem },
  agents: { send: ({ id, agent }, shown) => shown.sending(id, agent), seen: ({ id }) => ({ agent: id }) },
  messages: {
    takeBack: byMessage,
    text: byMessage,
    discard: (message, shown) => (shown.holds({ message }) ? { message } : { item: message.id }),
    answer: ({ id, agent }, shown) => shown.lateAnswer(id, agent),
  },
  edit: { read: byItem, finish: byItemAndDraft },
  ports: { openOffered: byItem },
  uploads: { send: ({ to }) => ("at" in to || "machine" in to ? undefined : to) },
  review: {
    show: byItem,
    follow: byScope,
    earlier: byScope,
    put({ scope, comment }, shown) {
      if (comment.path === PLAN) return { scope };
      if (!isBelow(scopePath(scope), comment.path)) return undefined;
      return comment.anchor ? shown.commentedLines(scope, comment) : { scope };
    },
    resolve: byScope,
    standings: byScope,
    remove: byScope,
    send: ({ scope, answers }) => answers && { scope },
  },
  diff: {
    follow: ({ at }, shown) => shown.card(at),
    lines: ({ at }, shown) => shown.card(at),
    bytes: ({ at }, shown) => shown.card(at),
    text: ({ at, path }, shown) => shown.changedFile(at, path),
  },
  files: { check: byFile, read: byFile, list: byFile, watch: byFile },
  grants: { hold: (file, shown) => (DOCUMENTS[file.purpose].test(file.path) ? shown.file(file) : undefined) },
};
