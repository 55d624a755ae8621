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
  | "messages"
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

/** A warning means that requests work, but perhaps not as the person expects. */
export function warn(step: Step, detail: string, fix: string): Finding {
  return { step, status: "warn", detail, fix };
}

export function fail(step: Step, detail: string, fix: string): Finding {
  return { step, status: "fail", detail, fix };
}
