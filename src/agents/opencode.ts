import type { Agent } from "./agent.ts";
import { linesTranscript } from "./lines.ts";

export const opencode: Agent = {
  name: "opencode",
  stopKeys: ["esc"],
  launch: async () => ({ args: [] }),
  transcript: (machine, conversation) =>
    linesTranscript(
      machine,
      async () => conversation,
      () => ({ entries: [] }),
    ),
};
