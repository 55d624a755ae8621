import * as v from "valibot";
import { OvviError } from "../../protocol/errors.ts";
import { stream, typeOnly } from "../../rpc/contract.ts";
import { textPieces } from "../../rpc/flow.ts";
import type { CopyOffer } from "../../session/copy-offer.ts";
import { At, Name } from "../../session/ref-schemas.ts";
import type { Session } from "../../session/session.ts";

/** A copy's text comes in pieces, and then its id. With a `fault` it has no text. */
export type CopyEvent = { piece: string } | { id: string; fault?: string } | { closed: true };

/** Yields what a pane's program copies, and ends at once if its session cannot tell. The input closes offers by id. */
export const terminalCopiesContract = stream(v.object({ at: At }), typeOnly<CopyEvent>(), Name);

export async function* terminalCopies(
  session: Session,
  pane: string,
  signal: AbortSignal,
  closings?: AsyncIterable<string>,
): AsyncGenerator<CopyEvent> {
  const heard = session.copies?.(pane, signal);
  if (!heard) return;
  closeEach(heard.offer, closings).catch(() => {});
  for await (const copy of heard.offer.follow(heard.ended)) {
    if (!copy) yield { closed: true };
    else if ("fault" in copy) yield copy;
    else {
      for (const piece of textPieces(copy.text)) yield { piece };
      yield { id: copy.id };
    }
  }
  throw new OvviError("failed", `ovvi no longer hears the pane ${pane}`);
}

async function closeEach(offer: CopyOffer, ids?: AsyncIterable<string>): Promise<void> {
  for await (const id of ids ?? []) offer.close(id);
}
