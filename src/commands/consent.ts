import type { CardContent } from "../cards/catalogue.ts";
import { builtInKind } from "../cards/kinds.ts";
import { OvviError } from "../protocol/errors.ts";
import type { CommandContext } from "./context.ts";

export const NO_WINDOW = "no window is open; the person opens one with `ovvi window`";

/** Throws if the person has no way to click. A resumed request passes, as windows take a moment to reconnect. */
export function needWindow({ view, notifier, request }: CommandContext, why: string): void {
  if (view.windows.count === 0 && !request.resumed && !notifier.leadsToPhone())
    throw new OvviError("failed", `${why}, and ${NO_WINDOW}`);
}

/** A request from a sandbox must not start programs outside it unasked. */
export async function consentIfConfined(context: CommandContext, what: string): Promise<void> {
  if (!context.asker.confined) return;
  needWindow(context, "this request comes from a sandbox and would start programs, so it needs the person's click");
  await context.askPerson("consent", { title: "Run this outside the sandbox?", detail: what, action: "Allow" });
}

/** A plugin's code runs as soon as its card is in view, and can run what a sandbox has written, such as a Makefile. */
export async function consentIfPlugin(context: CommandContext, { kind, arg }: CardContent): Promise<void> {
  if (builtInKind(kind)) return;
  const card = arg ? `${kind} on ${arg}` : kind;
  await consentIfConfined(context, `Show the plugin ${card}. It can run programs, and what the sandbox has written.`);
}

export function needOwnMachine({ asker }: CommandContext): void {
  if (!asker.machine.remote) return;
  throw new OvviError(
    "other_machine",
    `plugins change only from the listener's computer, and this is ${asker.machine.name}`,
  );
}
