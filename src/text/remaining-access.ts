/**
 * Says what revoking a device leaves, given the names of the devices that stay. ovvi cannot tell which of those a thief
 * has paired from a terminal, nor whether the device subscribes to this listener's pushes or to another's.
 */
export function remainingAccess(names: readonly string[]): string[] {
  return [
    names.length > 0
      ? `Still paired: ${names.join(", ")}. Revoke any that you do not know.`
      : "No other device is paired with this listener.",
    "A revoked phone still gets pushes, until you change push.url.",
  ];
}
