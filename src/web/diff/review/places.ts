import { type LineSpan, type Lines, locate } from "../../../comments/anchor.ts";
import type { Comment } from "../../../comments/comment.ts";
import { numberOn, type Side } from "../context.ts";
import type { Line } from "../lines.ts";

export type Versions = Record<Side, Lines>;

/** A range of lines in the old or the new version. */
export interface VersionSpan extends LineSpan {
  side: Side;
}

/** Finds a comment's text. An `earlier` comment's text may have changed since, so the old version is searched too. */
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
