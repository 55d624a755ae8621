/** An error reply. The codes are herdr's; the messages are not, so nothing should depend on them. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function notFound(kind: string, id: string | null | undefined): never {
  throw new Refusal(`${kind}_not_found`, `${kind} ${id ?? "in focus"} not found`);
}
