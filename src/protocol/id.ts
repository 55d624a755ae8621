const REQUEST_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;

/** Every mailbox path is built from an id that passed this test, so none can name another file. */
export function isRequestId(text: string): boolean {
  return REQUEST_ID.test(text);
}

/** Returns the id in a file's name, if the file is a request that nobody has taken. */
export function requestIdOf(fileName: string): string | undefined {
  const id = fileName.slice(0, -".req".length);
  return fileName.endsWith(".req") && isRequestId(id) ? id : undefined;
}
