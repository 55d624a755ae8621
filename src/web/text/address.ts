/** A link's or an image's relative address, decoded and without its query. */
export function partsOf(address: string): { path: string; anchor: string } {
  const [, path = "", anchor = ""] = /^([^?#]*)[^#]*#?(.*)$/s.exec(address) ?? [];
  return { path: decoded(path), anchor: decoded(anchor) };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A percent sign of the name's own.
    return text;
  }
}
