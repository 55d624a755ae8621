import { OvviError } from "../protocol/errors.ts";
import { describeAsker } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import type { CommandContext } from "./context.ts";
import { NO_WINDOW } from "./float.ts";

interface Wording {
  title: string;
  detail: string;
  action: string;
}

export function needWindow({ view }: CommandContext, why: string): void {
  if (view.windows.count === 0) throw new OvviError("failed", `${why}, and ${NO_WINDOW}`);
}

/** Asks for the person's click in a window, and waits for it until `signal` aborts. */
export function confirm({ asker, view }: CommandContext, wording: Wording, signal: AbortSignal): Promise<void> {
  return view.prompts.confirm({ ...wording, source: describeAsker(asker), at: refOf(asker) }, signal);
}

/** A request from a sandbox must not start programs outside it unasked. */
export async function consentIfConfined(context: CommandContext, what: string): Promise<void> {
  if (!context.asker.confined) return;
  needWindow(context, "this request comes from a sandbox and would start programs, so it needs the person's click");
  const wording = { title: "Run this outside the sandbox?", detail: what, action: "Allow" };
  await context.waiting((signal) => confirm(context, wording, signal));
}

export function needOwnMachine({ asker }: CommandContext): void {
  if (!asker.machine.remote) return;
  throw new OvviError(
    "other_machine",
    `plugins change only from the listener's computer, and this is ${asker.machine.name}`,
  );
}
