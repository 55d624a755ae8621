import { followDiff } from "../../cards/git/live.ts";
import { plainPatch } from "../../cards/git/patch.ts";
import { resolveChange } from "../../cards/git/resolve.ts";
import type { PathContext } from "../../cards/kind.ts";
import { messageOf } from "../../protocol/errors.ts";
import { parseGitArg, wordFor } from "../../text/git-arg.ts";
import { type Drawing, drawPatch, drawRemark } from "../drawing.ts";

export async function* followChange(arg: string, from: PathContext, signal: AbortSignal): AsyncGenerator<Drawing> {
  const change = parseGitArg(arg);
  if (!change) return yield drawRemark(`${JSON.stringify(arg)} names no repository and change.`);
  let told: string | undefined;
  for await (const reading of followDiff(from.machine, change, signal)) {
    const failed = "fault" in reading;
    // The checks of `open` name a missing repository or commit more plainly than git does.
    const text = failed
      ? await resolveChange([change.root, wordFor(change.change)], from).then(() => reading.fault, messageOf)
      : plainPatch(reading).replace(/^Binary files .* differ$/gm, "Binary, or too large to show here");
    if (text !== told) yield failed || text === "" ? drawRemark(text || "No changes.") : drawPatch(text);
    told = text;
  }
}
