import { stripVTControlCharacters } from "node:util";
import type { ChatEntry } from "../../agents/model.ts";
import { shorten } from "../../protocol/text.ts";

/** These limits on an entry's parts keep the whole entry, once escaped, under the RPC limit for one line. */
const [MAX_TEXT, MAX_DETAIL, MAX_HUNKS] = [200_000, 30_000, 200_000];
const PIECE_LENGTH = 256 * 1024;

/** Always returns at least one batch, which may be empty. `imageId` gives the id by which a window asks for an image. */
export function entryBatches(entries: readonly ChatEntry[], imageId: (own: string) => string): ChatEntry[][] {
  const pieces: ChatEntry[][] = [[]];
  let length = 0;
  for (const entry of entries.map((whole) => shortenEntry(whole, imageId))) {
    if (length > PIECE_LENGTH) {
      pieces.push([]);
      length = 0;
    }
    pieces.at(-1)?.push(entry);
    length += JSON.stringify(entry).length;
  }
  return pieces;
}

function shortenEntry(
  { text, input, output, edits, images, ...rest }: ChatEntry,
  imageId: (own: string) => string,
): ChatEntry {
  let room = MAX_HUNKS;
  return {
    ...rest,
    text: text && shorten(text, MAX_TEXT),
    input: input && shorten(input, MAX_DETAIL),
    output: output && shorten(stripVTControlCharacters(output), MAX_DETAIL),
    images: images?.slice(0, 200).map((image) => ({ ...image, id: imageId(image.id) })),
    // Half a hunk cannot be drawn, so a file's diff is whole or left out.
    edits: edits?.slice(0, 200).map(({ path, hunks }) => {
      room -= hunks.length;
      return { path: shorten(path, 500), hunks: room < 0 ? "" : hunks };
    }),
  };
}
