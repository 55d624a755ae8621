import { messageOf, OvviError } from "../protocol/errors.ts";
import { TAKE_DEADLINE_MS } from "../protocol/limits.ts";
import { parseHerdrPane } from "../protocol/pane.ts";
import { REQUEST_TOKEN } from "../protocol/tokens.ts";
import type { HerdrOrigin } from "./origin.ts";

export interface HerdrFailure {
  ok: false;
  /** True when there is no such pane; false when herdr is out of reach. */
  refused: boolean;
  error: OvviError;
}

export type HerdrOutcome = { ok: true; stdout: string } | HerdrFailure;

export function ringHerdr(origin: HerdrOrigin, id: string, signal: AbortSignal): Promise<HerdrOutcome> {
  const token = ["--token", `${REQUEST_TOKEN}=${id}`, "--ttl-ms", String(TAKE_DEADLINE_MS)];
  return runHerdr(origin, ["pane", "report-metadata", origin.pane, "--source", "ovvi-cli", ...token], signal);
}

export async function runHerdr(origin: HerdrOrigin, args: string[], signal?: AbortSignal): Promise<HerdrOutcome> {
  let stderr: string;
  try {
    const child = Bun.spawn([...origin.herdr, ...args], { stderr: "pipe", timeout: TAKE_DEADLINE_MS, signal });
    const [stdout, complaint, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    if (code === 0) return { ok: true, stdout };
    stderr = complaint.trim() || "it gave no answer";
  } catch (error) {
    stderr = messageOf(error);
  }
  // The pane's form is checked only after a failure, because herdr accepts forms that ovvi does not know.
  if (!parseHerdrPane(origin.pane)) {
    const message = `${JSON.stringify(origin.pane)} is not a pane; pass --pane with one such as w1:p3 or desk`;
    return { ok: false, refused: true, error: new OvviError("no_herdr", message) };
  }
  const refused = stderr.includes('"pane_not_found"');
  const message = refused
    ? `herdr session ${origin.session} has no pane ${origin.pane}; pass --pane with a current one (see \`herdr pane list\`)`
    : `cannot reach herdr: ${/"message":"((?:[^"\\]|\\.)*)"/.exec(stderr)?.[1] ?? stderr}; pass --pane desk to do without it`;
  return { ok: false, refused, error: new OvviError("no_herdr", message) };
}
