/** Returns the `CODEX_HOME` that holds a rollout, which the listener's own environment may not name. */
export function codexHomeOf(rollout = ""): string | undefined {
  return /^(~?\/.*)\/sessions\/\d+\/\d+\/\d+\/[^/]+$/.exec(rollout)?.[1];
}
