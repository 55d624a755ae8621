import { isUtf8 } from "node:buffer";
import * as v from "valibot";
import { cardIn } from "../../cards/card-placer.ts";
import { whenStale } from "../../cards/git/live.ts";
import { type Change, type Commit, readChange } from "../../cards/git/patch.ts";
import { parseGitArg, UNCOMMITTED } from "../../cards/kinds/git.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import { type Api, stream } from "../../rpc/contract.ts";
import type { ServedParts } from "../context.ts";
import { targetAt } from "./cards.ts";
import { At, sent } from "./shapes.ts";

const TEXT_PIECE = 100_000;

/** The change as it now stands. Each file is named by the key of its diff. */
export interface Edition {
  keys: string[];
  commit?: Commit;
  leftOut?: string;
}

/** Before an edition come the diffs that the last one lacked, in pieces. A fault lasts until the next edition. */
export type GitNews = { key: string; text: string; utf8: boolean } | Edition | { fault: string };

export const gitContract = {
  git: {
    /** What the card in that pane shows. For a commit it ends after one edition. */
    follow: stream(v.object({ at: At }), sent<GitNews>()),
  },
};

export function gitApi(parts: ServedParts): Api<typeof gitContract> {
  return {
    git: {
      async *follow({ at }, signal) {
        const target = targetAt(parts, at);
        const card = cardIn(target);
        const arg = card.kind === "git" ? parseGitArg(card.arg) : undefined;
        if (!arg) throw new OvviError("bad_argument", "this card's label names no repository and change");
        const { machine } = target.session;
        if (arg.change !== UNCOMMITTED) {
          yield* newsOf(await readChange(machine, arg, signal), undefined);
          return;
        }
        let last: Edition | undefined;
        for await (const _ of whenStale(machine, arg, signal)) {
          try {
            last = yield* newsOf(await readChange(machine, arg, signal), last);
          } catch (error) {
            last = undefined;
            yield { fault: messageOf(error) };
          }
        }
      },
    },
  };
}

function* newsOf({ files, commit, leftOut }: Change, last: Edition | undefined): Generator<GitNews, Edition> {
  const known = new Set(last?.keys);
  const edition: Edition = { keys: [], commit, leftOut };
  for (const bytes of files) {
    const key = Bun.hash(bytes).toString(36);
    edition.keys.push(key);
    if (known.has(key)) continue;
    const [text, utf8] = [bytes.toString(), isUtf8(bytes)];
    for (let at = 0; at < text.length; at += TEXT_PIECE) yield { key, text: text.slice(at, at + TEXT_PIECE), utf8 };
  }
  if (!Bun.deepEquals(edition, last)) yield edition;
  return edition;
}
