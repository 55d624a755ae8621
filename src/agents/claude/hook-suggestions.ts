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

const keyIn = <Table extends object>(table: Table) => v.picklist(Object.keys(table) as (keyof Table & string)[]);
const destination = keyIn(SCOPES);
const Rule = v.object({ toolName: v.string(), ruleContent: v.optional(v.string()) });

const Suggestion = v.variant("type", [
  v.object({ type: v.literal("addRules"), behavior: v.literal("allow"), rules: v.array(Rule), destination }),
  v.object({ type: v.literal("addDirectories"), directories: v.array(v.string()), destination }),
  v.object({ type: v.literal("setMode"), mode: keyIn(MODES), destination }),
]);

/**
 * Puts Claude's suggestions into words. A change of mode allows far more than the rules that come with it, so it is a
 * separate offer. Nothing is offered if any suggestion cannot be put into words.
 */
export function alwaysOffers(suggestions: unknown[]): { label: string; updates: unknown[] }[] {
  if (!v.is(v.array(Suggestion), suggestions)) return [];
  const groups = [false, true].map((isMode) => suggestions.filter(({ type }) => (type === "setMode") === isMode));
  return groups
    .filter((updates) => updates.length > 0)
    .map((updates) => {
      const words = updates.map((part) => `${effectInWords(part)} ${SCOPES[part.destination]}`).join(", and ");
      return { label: words.replace(/^./, (first) => first.toUpperCase()), updates };
    });
}

function effectInWords(suggestion: v.InferOutput<typeof Suggestion>): string {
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
