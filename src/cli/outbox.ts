import { adapterNamed } from "../agents/table.ts";
import { homeFolder } from "../client/host.ts";
import { Outbox } from "../client/outbox.ts";
import { callerPid } from "../client/processes.ts";
import { print, STDOUT } from "../client/stdio.ts";
import { OvviError } from "../protocol/errors.ts";
import { isRequestId } from "../protocol/id.ts";
import { shorten } from "../protocol/text.ts";
import type { Verb } from "./verb.ts";

const USAGE = "outbox take [<session>] | report <id> <state> [<why>] | queue <agent> <session> <program>";
const REPORTS = ["delivered", "held", "handed", "unsure", "returned"] as const;
const WHY_LENGTH = 500;

/** The part of each channel that runs on the agent's machine. It can deliver a message, and can never write one. */
export const outbox: Verb = {
  name: "outbox",
  usage: USAGE,
  summary: "Take the messages that wait for the calling agent, or say what became of one",
  async run([step, subject, word, why], env) {
    const files = new Outbox(homeFolder(env));
    const state = REPORTS.find((state) => state === word);
    const feedQueue = adapterNamed(subject)?.reporter?.feedQueue;
    if (step === "take") {
      const taken = files.claim("extension", callerPid(), subject);
      print(STDOUT, JSON.stringify(taken.map(({ id, text, to }) => ({ id, text, session: to.session }))));
    } else if (step === "report" && subject && isRequestId(subject) && state)
      files.move(subject, state === "handed" ? [state] : ["handed", "unsure"], state, {
        why: why && shorten(why, WHY_LENGTH),
      });
    else if (step === "queue" && feedQueue && word) feedQueue(word, env, why);
    else throw new OvviError("usage", `usage: ovvi ${USAGE}`);
    return 0;
  },
};
