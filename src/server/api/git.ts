import { isUtf8 } from "node:buffer";
import * as v from "valibot";
import { cardIn } from "../../cards/card-placer.ts";
import { whenStale } from "../../cards/git/live.ts";
import { type Commit, type GitDiff, readDiff } from "../../cards/git/patch.ts";
import { parseGitArg, UNCOMMITTED } from "../../cards/kinds/git.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import { type Api, stream, typeOnly } from "../../rpc/contract.ts";
import { At } from "../../session/ref-schemas.ts";
import type { OpenServerContext } from "../context.ts";
import { targetAt } from "./cards.ts";

const TEXT_PIECE = 100_000;

/** The change as it now stands. Each file is named by the key of its diff. */
export interface DiffSnapshot {
  keys: string[];
  commit?: Commit;
  leftOut?: string;
}

/** Before a snapshot come the diffs that the last one lacked, in pieces. A fault lasts until the next snapshot. */
export type GitUpdate = { key: string; text: string; utf8: boolean } | DiffSnapshot | { fault: string };

export const gitContract = {
  git: {
    /** What the card in that pane shows. For a commit it ends after one snapshot. */
    follow: stream(v.object({ at: At }), typeOnly<GitUpdate>()),
  },
};

export function gitApi(context: OpenServerContext): Api<typeof gitContract> {
  return {
    git: {
      async *follow({ at }, signal) {
        const target = targetAt(context, at);
        const card = cardIn(target);
        const arg = card.kind === "git" ? parseGitArg(card.arg) : undefined;
        if (!arg) throw new OvviError("bad_argument", "this card's label names no repository and change");
        const { machine } = target.session;
        if (arg.change !== UNCOMMITTED) {
          yield* updatesOf(await readDiff(machine, arg, signal), undefined);
          return;
        }
        let last: DiffSnapshot | undefined;
        for await (const _ of whenStale(machine, arg, signal)) {
          try {
            last = yield* updatesOf(await readDiff(machine, arg, signal), last);
          } catch (error) {
            last = undefined;
            yield { fault: messageOf(error) };
          }
        }
      },
    },
  };
}

function* updatesOf(
  { files, commit, leftOut }: GitDiff,
  last: DiffSnapshot | undefined,
): Generator<GitUpdate, DiffSnapshot> {
  const known = new Set(last?.keys);
  const snapshot: DiffSnapshot = { keys: [], commit, leftOut };
  for (const bytes of files) {
    const key = Bun.hash(bytes).toString(36);
    snapshot.keys.push(key);
    if (known.has(key)) continue;
    const [text, utf8] = [bytes.toString(), isUtf8(bytes)];
    for (let at = 0; at < text.length; at += TEXT_PIECE) yield { key, text: text.slice(at, at + TEXT_PIECE), utf8 };
  }
  if (!Bun.deepEquals(snapshot, last)) yield snapshot;
  return snapshot;
}
