import type { Agent } from "./agent.ts";
import { linesTranscript } from "./lines.ts";

export const claude: Agent = {
  name: "claude",
  stopKeys: ["esc"],
  launch: async () => ({ args: [] }),
  transcript: (machine, conversation) =>
    linesTranscript(
      machine,
      async () => conversation,
      () => ({ entries: [] }),
    ),
};
