import { isIdStart } from "../../attention/pending-items.ts";
import type { Services } from "../../commands/context.ts";
import { codeOf, OvviError } from "../../protocol/errors.ts";
import { answerReview } from "../unsent-comments.ts";
import type { ControlApi } from "./contract.ts";

export function questionsApi(services: Services): ControlApi["questions"] {
  const { pending, missed, messages, reviews } = services;
  return {
    missed: async () => missed.all().map(({ id, time, source, payload }) => ({ id, time, source, ...payload })),
    async answer({ id: start, text }) {
      const isNamed = ({ id }: { id: string }): boolean => isIdStart(start, id);
      const [item, ...others] = pending.open().filter(isNamed);
      if (item?.kind === "review" && others.length === 0 && text !== null) {
        const withTyped = reviews.hasUnsent(item.payload.scope);
        try {
          return { id: item.id, answer: text, sent: await answerReview(item, text, services), withTyped };
        } catch (error) {
          if (codeOf(error) === "busy") throw new OvviError("bad_argument", "that review is being answered already");
          // A round needs its machine. A bare verdict goes without one, and is kept until the machine can take it.
          if (withTyped || !pending.isOpen(item.id)) throw error;
        }
      }
      const [late, another] = item ? [] : missed.all().filter(isNamed);
      if (!late || another) {
        const given = pending.answerByVerb(start, text);
        return { ...given, sent: await pending.sent(given.id) };
      }
      const ref = { machine: late.machineId, id: late.id };
      if (text !== null && !late.agentId)
        throw new OvviError(
          "bad_argument",
          "that question has timed out, and the agent that asked is not known; use `ovvi send`",
        );
      await (text === null ? messages.discard(ref) : missed.answer(ref, text, undefined));
      return { id: late.id, answer: text, sent: true };
    },
  };
}
