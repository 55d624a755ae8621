import type { CardLabel } from "../../cards/label.ts";
import { scopeMachine } from "../../comments/scope.ts";
import { useLink } from "../state/parts.ts";
import { useWhileConnected } from "../state/while-connected.ts";
import type { Review } from "./state.ts";

/** Asks what has become of the comments' lines, whenever the card draws another version or another item waits. */
export function useStandings(review: Review, card: CardLabel | undefined): void {
  const link = useLink();
  const [{ scope }, open] = [review, review.open.value];
  async function ask(signal: AbortSignal): Promise<void> {
    const standings = await link.call("review.standings", { scope, card }, signal);
    review.standings.value = new Map(standings.map((standing) => [standing.id, standing]));
  }
  const inputs = [review, open, review.shown.value, review.status.value.waiting, card?.arg];
  useWhileConnected(scopeMachine(scope), open.length > 0 || review.unsent.value.length > 0, ask, inputs);
}
