import { type LineSpan, type Lines, locate } from "../../../comments/anchor.ts";
import type { Comment } from "../../../comments/comment.ts";
import { numberOn, type Side } from "../context.ts";
import type { Line } from "../lines.ts";

export type Versions = Record<Side, Lines>;

/** Some lines of one version. */
export interface VersionSpan extends LineSpan {
  side: Side;
}

/** Where a comment's text is now. That of an `earlier` one may have been changed since, and so be on the old side. */
export function locateComment(
  comment: Pick<Comment, "side" | "anchor">,
  versions: Versions,
  earlier = false,
): VersionSpan | undefined {
  const { anchor } = comment;
  for (const side of earlier ? [comment.side, "old" as const] : [comment.side]) {
    const span = anchor && locate(anchor, versions[side]);
    if (span) return { ...span, side };
  }
  return undefined;
}

export function covers(place: VersionSpan | undefined, line: Line, margin = 0): boolean {
  const number = place && numberOn(line, place.side);
  return (
    place !== undefined && number !== undefined && number >= place.line - margin && number <= place.endLine + margin
  );
}

export function endsAt(place: VersionSpan | undefined, line: Line | undefined): boolean {
  return place !== undefined && line !== undefined && numberOn(line, place.side) === place.endLine;
}
