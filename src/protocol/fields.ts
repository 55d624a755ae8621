/** Requests and rings are lists of fields, each ended by a NUL, so nothing needs quoting. */
export function joinFields(fields: readonly string[]): string {
  return `${fields.join("\0")}\0`;
}

/** Returns undefined when the last field has no closing NUL, as in a file that was cut short. */
export function splitFields(bytes: Uint8Array): string[] | undefined {
  const fields = new TextDecoder().decode(bytes).split("\0");
  return fields.pop() === "" ? fields : undefined;
}
