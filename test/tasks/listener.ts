import { findConversations } from "../../src/history/conversations.ts";
import { InProcess } from "../support/in-process.ts";
import { prepareForTasks } from "../support/tasks.ts";

/** A listener in this process, which also reads the transcripts here, since it has no binary to do that. */
export async function listenerForTasks() {
  const home = await InProcess.start();
  home.machine.conversations.list = (query) => findConversations(query, home.env);
  return Object.assign(home, prepareForTasks(home));
}
