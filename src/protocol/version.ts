export const PROTOCOL = 1;

export const RESTART_ADVICE =
  "restart the listener: `ovvi install` restarts the service, and `ovvi serve` must be stopped and started again";

export function stampLine(revision: number): string {
  return `# ovvi-cli ${PROTOCOL}.${revision}`;
}

/** Whether a client script whose second line is `line` predates `revision`. A script with no stamp counts as older. */
export function isLowerStamp(line: string, revision: number): boolean {
  const [, protocol = "0", theirs = "0"] = /^# ovvi-cli (\d+)\.(\d+)/.exec(line) ?? [];
  return Number(protocol) === PROTOCOL ? Number(theirs) < revision : Number(protocol) < PROTOCOL;
}
