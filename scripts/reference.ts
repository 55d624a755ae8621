import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Argument } from "../src/commands/arguments.ts";
import { type Command, listed } from "../src/commands/command.ts";
import { argumentUsage } from "../src/commands/parse.ts";
import { skillText } from "../src/commands/skill.ts";
import { COMMANDS } from "../src/commands/table.ts";

const PAGE = join(import.meta.dir, "../docs/commands.md");
const SKILL = join(import.meta.dir, "../skills/ovvi/SKILL.md");
const START = "<!-- From here to the end mark, `bun run reference` writes this from the command table. -->";
const END = "<!-- End of the written part. -->";

const fenced = (text: string): string => `\`\`\`text\n${text.replace(/^ {2}/gm, "")}\n\`\`\``;

/** Markdown would take a placeholder outside backticks for a tag, and drop it. */
const prose = (text: string): string => text.replace(/`[^`]*`|</g, (found) => (found === "<" ? "\\<" : found));

/** The summary of a command that needs a pane already says what the pane is for. */
const isRequiredPane = ({ required, placeholder }: Argument): boolean => Boolean(required) && placeholder === "pane";

/** Writes a command's section. An option that one of the `earlier` commands shares is explained only there. */
function section({ name, usage, summary, details, args }: Command, earlier: Command[]): string {
  const explained = earlier.flatMap((command) => Object.values(command.args));
  const rows = Object.entries(args)
    .filter(([, argument]) => !isRequiredPane(argument) && !explained.includes(argument))
    .map(([key, argument]) => `- \`${argumentUsage(key, argument)}\`: ${prose(argument.about)}.`);
  // An indented paragraph of the help holds examples.
  const paragraphs = details.split("\n\n").map((text) => (text.startsWith("  ") ? fenced(text) : prose(text)));
  const blocks = [`### ${name}`, `\`ovvi ${usage}\``, `${summary}.`, ...paragraphs, rows.join("\n")];
  return `${blocks.filter(Boolean).join("\n\n")}\n\n`;
}

/** What each file that follows the command table should hold, by path. */
export function referenceFiles(): Record<string, string> {
  const page = readFileSync(PAGE, "utf8");
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start === -1 || end < start) throw new Error(`${PAGE} needs the lines ${START} and ${END}`);
  const sections = listed(COMMANDS).map((command, at, all) => section(command, all.slice(0, at)));
  return {
    [PAGE]: `${page.slice(0, start)}${START}\n\n${sections.join("")}${page.slice(end)}`,
    [SKILL]: skillText(),
  };
}

if (import.meta.main) for (const [path, text] of Object.entries(referenceFiles())) writeFileSync(path, text);
