import { print, STDERR, STDOUT } from "../client/stdio.ts";
import type { ListedAgent } from "../listener/control/contract.ts";
import { plainWords } from "../markdown/plain.ts";
import { backgroundWords, STATE_WORDS } from "../protocol/agent-state.ts";
import { jsonLine } from "../protocol/answer.ts";
import { brief, columns, oneLine, shortFolder } from "../protocol/text.ts";
import { duration } from "../text/duration.ts";
import { runningListener } from "./elsewhere.ts";
import { defineVerb, JSON_FLAG } from "./verb.ts";

const HEADINGS = ["ID", "STATE", "SINCE", "TITLE", "WHERE", "AGENT", "TEXT"];
const [TITLE_LENGTH, TEXT_LENGTH] = [32, 60];

export const agents = defineVerb({
  name: "agents",
  summary: "List the agents of every machine, the most urgent first",
  args: {
    ended: { type: "boolean", description: "List the newest conversations that have ended" },
    find: { type: "string", valueHint: "words", description: "List those that have all these words" },
    json: JSON_FLAG,
  },
  async run({ ended, find, json }, env) {
    const control = await runningListener("agents", env);
    const show = (agents: ListedAgent[], none: string): void =>
      void print(
        STDOUT,
        json ? jsonLine(agents) : agents.length > 0 ? columns([HEADINGS, ...agents.map(row)]) : `${none}\n`,
      );
    if (ended || find !== undefined) {
      // A search takes as long as the transcripts are large, so the call has no deadline.
      const { agents, gaps, more } = await control.agents.ended({ find }, new AbortController().signal);
      show(agents, "No ended conversation was found.");
      for (const gap of gaps) print(STDERR, `ovvi: conversations may be missing from ${oneLine(gap)}\n`);
      if (more)
        print(STDERR, `ovvi: these are the newest ${agents.length}; --find with more words reaches older ones\n`);
      return 0;
    }
    const { agents, gaps } = await control.agents.list({});
    show(agents, gaps.length > 0 ? "No agent is known." : "No agent is running.");
    for (const gap of gaps) print(STDERR, `ovvi: ${oneLine(gap)}, so its agents may be missing or out of date\n`);
    return 0;
  },
});

function row(agent: ListedAgent): string[] {
  const { id, state, background, since, program, machine, folder, repository, branch, title, text } = agent;
  return [
    id,
    `${STATE_WORDS[state]}${background ? `, ${backgroundWords(background)}` : ""}`,
    since ? duration(Date.now() - Date.parse(since)) : "",
    brief(title ?? "", TITLE_LENGTH),
    repository ? [repository, branch ?? []].flat().join(" · ") : shortFolder(folder),
    `${program} on ${machine}`,
    brief(state === "done" || state === "failed" ? plainWords(text) : text, TEXT_LENGTH),
  ].map(oneLine);
}
