import type { PathContext } from "../../cards/kind.ts";
import { gather, MAX_LISTED } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { codeOf } from "../../protocol/errors.ts";
import { isColouredOutput, withoutColours } from "../../text/ansi.ts";
import { decode } from "../../text/decode.ts";
import { sizeInWords } from "../../text/size.ts";
import {
  type Drawing,
  drawColoured,
  drawError,
  drawListing,
  drawMarkdown,
  drawPatch,
  drawRemark,
  drawText,
  SEE_WINDOW,
  stacked,
} from "../drawing.ts";

export const MAX_DRAWN_BYTES = 4 * 1024 * 1024;
const GET_IN_WINDOW = "Run `ovvi window` on your computer to see or download it.";

export async function* followPath(
  path: string,
  { machine }: PathContext,
  signal: AbortSignal,
): AsyncGenerator<Drawing> {
  if (!path.startsWith("/")) yield drawRemark(`${JSON.stringify(path)} is not an absolute path.`);
  else
    for await (const _ of machine.files.watch({ path }, signal))
      yield await drawPath(path, machine, signal).catch(drawError);
}

async function drawPath(path: string, { files }: Machine, signal: AbortSignal): Promise<Drawing> {
  const found = await files.stat({ path });
  if (!found) return drawRemark(`${path} has been deleted or moved.`);
  if (found.kind === "folder") {
    const { entries, truncated } = await files.list({ path });
    if (entries.length === 0) return drawRemark("This folder is empty.");
    const listing = drawListing(entries);
    return truncated ? stacked(listing, drawRemark(`Only ${MAX_LISTED} entries are listed.`)) : listing;
  }
  try {
    return drawFile(path, await gather(files.read({ path, limit: MAX_DRAWN_BYTES }, signal), MAX_DRAWN_BYTES));
  } catch (error) {
    if (codeOf(error) !== "too_large") throw error;
    const most = `larger than ${sizeInWords(MAX_DRAWN_BYTES)}, the most that a terminal shows`;
    return drawRemark(`This file is ${sizeInWords(found.size)}, which is ${most}. ${GET_IN_WINDOW}`);
  }
}

function drawFile(path: string, bytes: Buffer): Drawing {
  if (bytes.length === 0) return drawRemark("This file is empty.");
  const decoded = decode(bytes);
  if (!decoded) return drawRemark(`This is a binary file of ${sizeInWords(bytes.length)}. ${GET_IN_WINDOW}`);
  if (!decoded.utf8) return drawRemark(`This file is not UTF-8 text. ${SEE_WINDOW}`);
  const { text } = decoded;
  if (/\.(diff|patch)$/i.test(path)) return drawPatch(withoutColours(text));
  if (isColouredOutput(path, text)) return drawColoured(text);
  return /\.(md|markdown)$/i.test(path) ? drawMarkdown(text) : drawText(text);
}
