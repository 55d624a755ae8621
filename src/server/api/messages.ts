import * as v from "valibot";
import { RequestId } from "../../machine/slot.ts";
import { type Api, call, NoResult } from "../../rpc/contract.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { Device } from "../../store/devices.ts";
import type { ServerContext } from "../context.ts";

const Ref = v.object({ machine: Name, id: RequestId });

export const messagesContract = {
  agents: {
    /** Stores a message for the agent. The page chooses `id`, and a repeat of it sends nothing more. */
    send: call(v.object({ id: RequestId, agent: Name, text: v.string() }), NoResult),
    /** Records that the person has looked at an agent that is done or has failed. */
    seen: call(v.object({ id: Name }), NoResult),
    /** Gives the agent a title, which is cut to one line of `MAX_NAME_LENGTH`. An empty one goes back to the program's. */
    rename: call(v.object({ id: Name, title: v.string() }), NoResult),
  },
  messages: {
    /** Stops a message from being delivered, and returns its whole text. It stays until it is discarded. */
    takeBack: call(Ref, v.string()),
    /** Also dismisses a missed question. */
    discard: call(Ref, NoResult),
    text: call(Ref, v.string()),
    /** Sends the answer to a missed question as a message. The default `agent` is the one that asked. */
    answer: call(v.object({ ...Ref.entries, answer: v.string(), agent: v.optional(Name) }), NoResult),
  },
};

export function messagesApi(
  { agents, coverage, messages, missed }: ServerContext,
  device: Device,
): Api<typeof messagesContract> {
  const limited = device.scope === "answer" || undefined;
  return {
    agents: {
      async send(sending) {
        // A page sends again as soon as a restarted listener is back, which may not have read every pane yet.
        if (!agents.find(sending.agent)) await coverage.survey();
        await messages.send({ ...sending, limited });
      },
      seen: ({ id }) => agents.markSeen(id),
      rename: ({ id, title }) => agents.descriptions.rename(agents.find(id), title),
    },
    messages: {
      takeBack: (ref) => messages.takeBack(ref),
      discard: (ref) => messages.discard(ref),
      text: (ref) => messages.text(ref),
      answer: ({ answer, agent, ...ref }) => missed.answer(ref, answer, agent, limited),
    },
  };
}
