import * as v from "valibot";

const SCOPES = {
  session: "for this session",
  localSettings: "in this project, for you alone",
  projectSettings: "in this project, for everyone",
  userSettings: "in all your projects",
};
const MODES = {
  acceptEdits: "accept all file edits",
  default: "ask as usual",
  plan: "only plan",
  bypassPermissions: "skip every permission check",
};

const keyOf = <Table extends object>(table: Table) => v.picklist(Object.keys(table) as (keyof Table & string)[]);
const destination = keyOf(SCOPES);
const Rule = v.object({ toolName: v.string(), ruleContent: v.optional(v.string()) });

const Suggestion = v.variant("type", [
  v.object({ type: v.literal("addRules"), behavior: v.literal("allow"), rules: v.array(Rule), destination }),
  v.object({ type: v.literal("addDirectories"), directories: v.array(v.string()), destination }),
  v.object({ type: v.literal("setMode"), mode: keyOf(MODES), destination }),
]);

/** Claude's suggestions are one offer together. Empty if there is none, or if any part cannot be put in words. */
export function suggestionsInWords(suggestions: unknown[]): string {
  const read = v.safeParse(v.array(Suggestion), suggestions);
  const parts = read.success ? read.output.map((part) => `${effectOf(part)} ${SCOPES[part.destination]}`) : [];
  return parts.join(", and ").replace(/^./, (first) => first.toUpperCase());
}

function effectOf(suggestion: v.InferOutput<typeof Suggestion>): string {
  if (suggestion.type === "setMode") return MODES[suggestion.mode];
  if (suggestion.type === "addDirectories") return `allow access to ${suggestion.directories.join(" and ")}`;
  return `allow ${suggestion.rules.map(ruleInWords).join(" and ")}`;
}

function ruleInWords({ toolName, ruleContent }: v.InferOutput<typeof Rule>): string {
  if (!ruleContent) return `every use of ${toolName}`;
  if (toolName !== "Bash") return `${toolName} for “${ruleContent}”`;
  const prefix = /^([^*]+)[ :]\*$/.exec(ruleContent)?.[1];
  if (prefix) return `commands that start with “${prefix}”`;
  return `${ruleContent.includes("*") ? "commands that match" : "the command"} “${ruleContent}”`;
}
