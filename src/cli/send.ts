import { print, STDOUT } from "../client/stdio.ts";
import { agentVariable } from "../protocol/agents.ts";
import { jsonLine } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import { MAX_MESSAGE_LENGTH } from "../protocol/message.ts";
import { MESSAGE_WORDS } from "../protocol/message-state.ts";
import { oneLine } from "../protocol/text.ts";
import { decode } from "../text/decode.ts";
import { runningListener } from "./elsewhere.ts";
import { defineVerb, JSON_FLAG } from "./verb.ts";

export const send = defineVerb({
  name: "send",
  summary: "Send an agent a message from you",
  args: {
    agent: { type: "positional", required: true, description: "Its id in `ovvi agents`, or the first characters" },
    text: { type: "positional", required: true, description: "The message, or - to read it from standard input" },
    json: JSON_FLAG,
  },
  async run({ agent, text, json }, env) {
    const variable = agentVariable(env);
    if (variable)
      throw new OvviError(
        "failed",
        `only the person may send a message, and ${variable} shows that an agent runs this. The other agent would take these words for the person's`,
      );
    const control = await runningListener("send", env);
    const { id, state, why } = await control.agents.send({ agent, text: text === "-" ? await readInput() : text });
    if (state === "returned") throw new OvviError("failed", `${MESSAGE_WORDS[state]}. ${oneLine(why ?? "")}`.trim());
    print(STDOUT, json ? jsonLine({ id, state }) : `${MESSAGE_WORDS[state]}.${why ? ` ${oneLine(why)}` : ""}\n`);
    return 0;
  },
});

/** No encoding needs more than four bytes for a character, so the listener refuses anything that is cut here. */
async function readInput(): Promise<string> {
  const bytes = await Bun.stdin.slice(0, MAX_MESSAGE_LENGTH * 4 + 8).bytes();
  const decoded = decode(bytes);
  if (!decoded) throw new OvviError("bad_argument", "standard input is not text");
  return decoded.text.replace(/\n$/, "");
}
