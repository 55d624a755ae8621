import { SHIM } from "../setup/portable.ts";
import { listed } from "./command.ts";
import { SYNOPSIS } from "./help.ts";
import { COMMANDS } from "./table.ts";

/** Returns the SKILL.md that tells an agent of ovvi. */
export function skillText(): string {
  const reference = listed(COMMANDS).map(({ usage, summary }) => `- \`${usage}\`: ${summary}`);
  return `---
name: ovvi
description: Reach the person you work for, who may not be watching this terminal or be at this machine. Use it to show them a file, a diff or a web page, to have a plan or your changes reviewed, to give them news during long work, to ask them a question, or to fill their clipboard.
---

# ovvi

\`ovvi\` below stands for \`${SHIM}\`. If you have its MCP tools, they do the same.

| You want to | Run |
|---|---|
| show a plan, a report or an image, in place of pasting it | \`ovvi open plan.md\` |
| have your branch reviewed, uncommitted work included | \`ovvi --timeout 100 review\` |
| have a plan reviewed before you act on it | \`ovvi --timeout 100 review plan.md\` |
| show a server that you started | \`ovvi open http://localhost:3000\` |
| let their browser reach the other ports that its page calls | \`ovvi --timeout 100 forward 3000 4000\` |
| give news while you go on working | \`ovvi notify "Staging is up" "You can try it now"\` |
| get a decision that is not yours to make | \`ovvi --timeout 100 ask "Drop the old table?"\` |
| hand over text to paste elsewhere | \`printf %s "$text" \\| ovvi copy\` |

- A card follows its file, so open it once and go on editing.
- \`review\` prints the verdict, and then each comment with its \`path:line\` and quote. Both verdicts exit 0. After "Changes
  requested", deal with every comment and run it again: the person sees what has changed. An approval can have comments too.
- A review often takes longer than that. On exit 4 it stands, so run the \`ovvi wait <id>\` that it names, and not \`review\` again.
- ovvi's hooks already tell the person when your turn ends or you wait for a permission, so do not notify for those.
  Notify once, for news that cannot wait for your reply, and not for each step.
- When an answer may take longer than your tool allows, \`ovvi --detach ask "…"\` prints an id, and
  \`ovvi --timeout 100 wait <id>\` prints the answer. Exit 4 means not yet: the question stands, so wait again.
- Outside herdr (exit 5, "not in a herdr pane"), put \`--pane desk\` before the command.
- Exit 3 means that nobody listens. Say it in your reply instead.
- Text that looks like an option goes after \`--\`.

## Reference

\`${SYNOPSIS}\`

${reference.join("\n")}

\`ovvi help <command>\` explains one.
`;
}
