import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Command, listed } from "../src/commands/command.ts";
import { skillText } from "../src/commands/skill.ts";
import { COMMANDS } from "../src/commands/table.ts";

const PAGE = join(import.meta.dir, "../docs/commands.md");
const SKILL = join(import.meta.dir, "../skills/ovvi/SKILL.md");
const START = "<!-- From here to the end mark, `bun run reference` writes this from the command table. -->";
const END = "<!-- End of the written part. -->";

function section({ name, usage, summary, help }: Command): string {
  return `### ${name}\n\n${summary}.\n\n\`\`\`text\novvi ${usage}\n\n${help}\n\`\`\`\n\n`;
}

/** What each file that follows the command table should hold, by path. */
export function referenceFiles(): Record<string, string> {
  const page = readFileSync(PAGE, "utf8");
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start === -1 || end < start) throw new Error(`${PAGE} needs the lines ${START} and ${END}`);
  return {
    [PAGE]: `${page.slice(0, start)}${START}\n\n${listed(COMMANDS).map(section).join("")}${page.slice(end)}`,
    [SKILL]: skillText(),
  };
}

if (import.meta.main) for (const [path, text] of Object.entries(referenceFiles())) writeFileSync(path, text);
