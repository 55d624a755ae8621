export const LINK_STATES = ["connected", "connecting", "needs_login", "incompatible"] as const;
export type LinkState = (typeof LINK_STATES)[number];

/** Why a machine could not be reached, and its resulting state. Only `connecting` is retried automatically. */
export class LinkFault extends Error {
  constructor(
    readonly code: Exclude<LinkState, "connected">,
    message: string,
  ) {
    super(message);
  }
}

/** The far end neither answered nor hung up. */
export class SilenceFault extends LinkFault {
  constructor(waitedMs: number) {
    super("connecting", `no answer within ${waitedMs / 1000} s`);
  }
}

/** ssh stopped at its command line, before it dialled. */
export class OptionFault extends LinkFault {
  constructor(complaint: string) {
    super("incompatible", `this computer's ssh rejects an option (${complaint}); ovvi needs OpenSSH 7.6 or later`);
  }
}
