export type Step =
  | "mailbox"
  | "shim"
  | "store"
  | "setup"
  | "notification"
  | "herdr"
  | "listener"
  | "desk"
  | "sandbox"
  | "link"
  | "versions"
  | "config"
  | "origin"
  | "push"
  | "clipboard"
  | "notifier";

export interface Finding {
  step: Step;
  status: "ok" | "warn" | "fail" | "skip";
  detail: string;
  fix: string | null;
}

export function ok(step: Step, detail: string): Finding {
  return { step, status: "ok", detail, fix: null };
}

export function skip(step: Step, detail: string): Finding {
  return { step, status: "skip", detail, fix: null };
}

/** Requests work, but not all as the person may expect. */
export function warn(step: Step, detail: string, fix: string): Finding {
  return { step, status: "warn", detail, fix };
}

export function fail(step: Step, detail: string, fix: string): Finding {
  return { step, status: "fail", detail, fix };
}
