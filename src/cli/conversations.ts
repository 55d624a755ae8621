import * as v from "valibot";
import { print, STDOUT } from "../client/stdio.ts";
import { findConversations } from "../history/conversations.ts";
import { ConversationQuery } from "../machine/conversations.ts";
import { defineVerb } from "./verb.ts";

export const conversations = defineVerb({
  name: "conversations",
  summary: "Print the agents' past conversations for a listener, as lines of JSON",
  args: { query: { type: "positional", description: "What to look for, as JSON" } },
  async run({ query = "" }, env) {
    for await (const found of findConversations(v.parse(ConversationQuery, JSON.parse(query)), env))
      print(STDOUT, `${JSON.stringify(found)}\n`);
    return 0;
  },
});
