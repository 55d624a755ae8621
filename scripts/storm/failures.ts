import type { Ledger } from "./ledger.ts";
import type { Fault } from "./plan.ts";

/** A window hears that a listener has stopped a moment after it has. */
const HEARING_MS = 500;

const STOPS: Fault["kind"][] = ["kill listener", "restart listener"];
/** Whoever hears nothing for long enough hangs up. */
const SILENCES: Fault["kind"][] = ["freeze listener", "sleep listener"];
const CUTS: Fault["kind"][] = ["cut link", "kill relay", "stall link", "freeze relay"];

/** What a failure says, and the faults that can make it say so. */
const CAUSES: [cause: string, said: RegExp, kinds: Fault["kind"][]][] = [
  ["the listener stopped before it answered", /the listener restarted before it could answer/, STOPS],
  ["no window was connected", /^the window is not connected$|no window is open/, [...STOPS, ...SILENCES]],
  ["the window's connection closed", /^the connection closed$/, [...STOPS, ...SILENCES]],
  ["a link was down", /link to \w+ was cut|is not connected/, [...STOPS, ...SILENCES, ...CUTS]],
  ["herdr had gone", /no herdr answers|herdr gave no reply/, ["kill herdr", "freeze herdr"]],
  ["the agent had quit", /The agent has quit|lists no agent/, ["kill agent"]],
  ["a forward's port was closed", /ECONNREFUSED/, STOPS],
  ["a forward was reset", /ECONNRESET|EPIPE/, [...STOPS, ...SILENCES, ...CUTS]],
  ["a forward stood still", /^the reply stands still$/, [...SILENCES, ...CUTS]],
  // The system closes a dead process's sockets cleanly. Every other end of a forward must be a reset.
  ["a forward ended early", /the reply ended cleanly/, ["kill listener"]],
  ["a mailbox's disk was full", /no space left|ENOSPC/, ["fill mailbox"]],
  ["a store's disk was full", /the listener's disk is full|^database or disk is full$/, ["fill store"]],
];

/** A client can be served by either listener, so only a window's call names one. */
const UNDER_WAY = `SELECT kind FROM faults WHERE began <= ?1 AND mended + ${HEARING_MS} >= ?2
  AND ifnull(site = ?3, true) AND ifnull(listener = ?4, true) AND ifnull(token = ?5, true) ORDER BY began DESC`;

/**
 * Ties each call that ended in `failed` to a fault that was under way on its machine or listener, and that can cause
 * what it said. A call with none is a finding. Returns how many calls each cause and fault had.
 */
export function accountForFailures(ledger: Ledger): Record<string, Record<string, number>> {
  const counts: Record<string, Record<string, number>> = {};
  const sql = "SELECT token, verb, site, listener, began, ended, said FROM runs WHERE ending = 'failed'";
  for (const row of ledger.rows<[string, string, string, string | null, number, number, string]>(sql)) {
    const [token, verb, site, listener, began, ended, said] = row;
    // A `wait` prints the failure of a request that was made before it began.
    const since = verb === "wait" ? ledger.number("SELECT min(began) FROM runs WHERE token = ?", token) : began;
    const underWay = ledger.rows<[Fault["kind"]]>(UNDER_WAY, ended, since, site, listener, token).flat();
    const [found] = CAUSES.flatMap(([cause, pattern, kinds]) =>
      pattern.test(said) ? underWay.flatMap((kind) => (kinds.includes(kind) ? { cause, kind } : [])) : [],
    );
    if (!found) {
      const during = underWay.join(", ") || "no fault";
      ledger.find("failed with no cause", `${token}, ${verb} on ${site}, during ${during}: ${said}`);
      continue;
    }
    const byKind = counts[found.cause] ?? {};
    counts[found.cause] = { ...byKind, [found.kind]: (byKind[found.kind] ?? 0) + 1 };
  }
  return counts;
}
