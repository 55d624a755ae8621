import { OvviError } from "../protocol/errors.ts";
import type { CommandContext } from "./context.ts";
import { NO_WINDOW } from "./float.ts";

/** After a restart, the windows take a moment to come back. */
export function needWindow({ view, request }: CommandContext, why: string): void {
  if (view.windows.count === 0 && !request.resumed) throw new OvviError("failed", `${why}, and ${NO_WINDOW}`);
}

/** A request from a sandbox must not start programs outside it unasked. */
export async function consentIfConfined(context: CommandContext, what: string): Promise<void> {
  if (!context.asker.confined) return;
  needWindow(context, "this request comes from a sandbox and would start programs, so it needs the person's click");
  await context.askPerson("consent", { title: "Run this outside the sandbox?", detail: what, action: "Allow" });
}

export function needOwnMachine({ asker }: CommandContext): void {
  if (!asker.machine.remote) return;
  throw new OvviError(
    "other_machine",
    `plugins change only from the listener's computer, and this is ${asker.machine.name}`,
  );
}
