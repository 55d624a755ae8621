import { type LineSpan, type Lines, locate } from "../../../comments/anchor.ts";
import type { Comment } from "../../../comments/comment.ts";
import { linesOnSide, numberOn, type Side } from "../context.ts";
import type { Line } from "../lines.ts";

export type Versions = Record<Side, Lines>;

const OTHER: Record<Side, Side> = { old: "new", new: "old" };

/** A range of lines in the old or the new version. */
export interface VersionSpan extends LineSpan {
  side: Side;
}

/** Finds a comment's text. An `earlier` comment's text may have changed since, so the other version is searched too. */
export function locateComment(
  comment: Pick<Comment, "side" | "anchor">,
  versions: Versions,
  earlier = false,
): VersionSpan | undefined {
  const { anchor } = comment;
  for (const side of earlier ? [comment.side, OTHER[comment.side]] : [comment.side]) {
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

/** Returns the line at which a sent comment is drawn, or else the line nearest to `number` in the new version. */
export function lineOfComment(comment: Comment, lines: readonly Line[], number?: number): Line | undefined {
  const place = locateComment(comment, { old: linesOnSide(lines, "old"), new: linesOnSide(lines, "new") }, true);
  if (place) return lines.find((line) => endsAt(place, line));
  return number === undefined ? undefined : (lines.find(({ after }) => after >= number) ?? lines.at(-1));
}
