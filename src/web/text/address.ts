import { lineAnchor, parseFileLine } from "../../text/file-line.ts";

/** Splits a relative address into its decoded path and anchor, with no query. The anchor of `app.py:120` is `L120`. */
export function pathAndAnchor(address: string): { path: string; anchor: string } {
  const [, path = "", anchor = ""] = /^([^?#]*)[^#]*#?(.*)$/s.exec(address) ?? [];
  const line = anchor === "" ? parseFileLine(path) : undefined;
  if (line) return { path: decoded(line.path), anchor: lineAnchor(line) };
  return { path: decoded(path), anchor: decoded(anchor) };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // The percent sign is part of the name, and not an escape.
    return text;
  }
}
