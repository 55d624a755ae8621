import type { IncomingMessage } from "node:http";
import type { WindowOrigin } from "../../forward/window-origin.ts";
import { shorten } from "../../protocol/text.ts";
import type { NewJournalEntry } from "../../store/journal.ts";

/** Any web page can send requests to a loopback port, and must not be able to flood the journal. */
const JOURNALLED_REFUSALS = 500;
const REFUSAL_PERIOD_MS = 3_600_000;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Refuses any other Host, which could be a DNS rebinding attack. */
export function checkHost({ headers }: IncomingMessage, { url }: WindowOrigin): void {
  if (headers.host !== url.host)
    throw new Refusal(403, `the Host must be ${url.host}, or that of window.origin in the config`);
}

/** Checks the Host, and refuses a request from another page's Origin. A browser sends no Origin with a plain GET. */
export function checkAddress(request: IncomingMessage, origin: WindowOrigin): void {
  checkHost(request, origin);
  const { headers, method } = request;
  const mayLack = method === "GET" && headers.upgrade === undefined;
  if (headers.origin === origin.url.origin || (mayLack && headers.origin === undefined)) return;
  throw new Refusal(403, `the Origin must be ${origin.url.origin}`);
}

/** Writes refusals to the journal. It keeps only a short first segment of the path, since the rest can be a secret. */
export function refusalJournal(
  record: (entry: NewJournalEntry) => void,
): (request: IncomingMessage, reason: string) => void {
  let period = { start: 0, count: 0 };
  return ({ method, url = "" }, reason) => {
    if (Date.now() - period.start > REFUSAL_PERIOD_MS) period = { start: Date.now(), count: 0 };
    if (++period.count > JOURNALLED_REFUSALS) return;
    const last = period.count === JOURNALLED_REFUSALS ? " (no more refusals are journalled this hour)" : "";
    record({
      id: null,
      machine: "window",
      session: "",
      pane: "",
      command: shorten(`${method} ${/^\/[\w.-]{0,12}(?=$|[/?])/.exec(url)?.[0] ?? "/…"}`, 40),
      outcome: "refused",
      message: reason + last,
      ms: 0,
    });
  };
}
