export const EXIT_CODES = {
  usage: 2,
  unknown_command: 2,
  protocol: 2,
  pane_not_found: 1,
  plugin_not_found: 1,
  bad_argument: 1,
  other_machine: 1,
  not_floating: 1,
  busy: 1,
  self: 1,
  rate_limited: 1,
  dirty: 1,
  declined: 1,
  build_failed: 1,
  failed: 1,
  no_ovvi: 3,
  timeout: 4,
  no_herdr: 5,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

export class OvviError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns the `code` of a system, herdr or link error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whether a system error's code means that a disk or a quota is full. */
export function meansFull(code: string | undefined): boolean {
  return code === "ENOSPC" || code === "EDQUOT";
}

export function asOvviError(error: unknown): OvviError {
  if (error instanceof OvviError) return error;
  // A refusal that crossed a link or the control socket keeps its code.
  return new OvviError(codeOf(error) === "bad_argument" ? "bad_argument" : "failed", messageOf(error));
}
