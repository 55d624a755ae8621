import { isUtf8 } from "node:buffer";
import { hostname } from "node:os";
import { pause } from "../async/abort.ts";
import { readPatch } from "../cards/git/patch.ts";
import type { PathContext } from "../cards/kind.ts";
import { browser } from "../cards/kinds/browser.ts";
import { parseGitArg, resolveChange, UNCOMMITTED } from "../cards/kinds/git.ts";
import type { CardLabel } from "../cards/label.ts";
import { loopbackOf } from "../forward/loopback.ts";
import { gather, MAX_LISTED } from "../machine/files.ts";
import type { Machine } from "../machine/machine.ts";
import { codeOf, messageOf } from "../protocol/errors.ts";
import {
  type Drawing,
  drawLink,
  drawListing,
  drawMarkdown,
  drawPatch,
  drawRemark,
  drawText,
  stacked,
} from "./drawing.ts";

export const MAX_DRAWN_BYTES = 4 * 1024 * 1024;
/** git tells of no change, so it is asked: ever less often while nothing changes, and never for much of the time. */
const [SHORTEST_REST_MS, LONGEST_REST_MS, REST_FACTOR] = [500, 5000, 20];
const SEE_WINDOW = "Run `ovvi window` on your computer to see it.";

/** What a card shows, at once and after each change. Any process can write a label, so its argument is checked here. */
export async function* followCard(
  { kind, arg }: CardLabel,
  machine: Machine,
  signal: AbortSignal,
): AsyncGenerator<Drawing> {
  const from = { machine, cwd: "/" };
  if (kind === "explorer") yield* followPath(arg, machine, signal);
  else if (kind === "git") yield* followChange(arg, from, signal);
  else if (kind === "browser") yield await drawPage(arg, from).catch(drawFault);
  else yield drawRemark(`This is a card of the kind ${kind}. ${SEE_WINDOW}\n\n${arg}`);
}

function drawFault(error: unknown): Drawing {
  return drawRemark(messageOf(error));
}

async function* followPath(path: string, machine: Machine, signal: AbortSignal): AsyncGenerator<Drawing> {
  if (!path.startsWith("/")) yield drawRemark(`${JSON.stringify(path)} is not an absolute path.`);
  else
    for await (const _ of machine.files.watch({ path }, signal))
      yield await drawPath(path, machine, signal).catch(drawFault);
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
    return drawRemark(`${messageOf(error)}, the most that a terminal shows. ${SEE_WINDOW}`);
  }
}

function drawFile(path: string, bytes: Buffer): Drawing {
  if (bytes.length === 0) return drawRemark("This file is empty.");
  const utf16 = ["fffe", "feff"].includes(bytes.toString("hex", 0, 2));
  if (!utf16 && bytes.includes(0)) return drawRemark(`This is a binary file. ${SEE_WINDOW}`);
  if (!isUtf8(bytes)) return drawRemark(`This file is not UTF-8 text. ${SEE_WINDOW}`);
  const text = new TextDecoder().decode(bytes);
  return /\.(md|markdown)$/i.test(path) ? drawMarkdown(text) : drawText(text);
}

async function* followChange(arg: string, from: PathContext, signal: AbortSignal): AsyncGenerator<Drawing> {
  const change = parseGitArg(arg);
  if (!change) return yield drawRemark(`${JSON.stringify(arg)} names no repository and change.`);
  let told: string | undefined;
  for (let rest = SHORTEST_REST_MS; !signal.aborted; rest = Math.min(rest * 2, LONGEST_REST_MS)) {
    const start = performance.now();
    const { text, fault } = await resolveChange([change.root, change.change], from)
      .then(async () => ({ text: await readPatch(from.machine, change), fault: false }))
      .catch((error: unknown) => ({ text: messageOf(error), fault: true }));
    const busy = performance.now() - start;
    if (text !== told) {
      yield fault || text === "" ? drawRemark(text || "No changes.") : drawPatch(text);
      rest = SHORTEST_REST_MS;
    }
    told = text;
    if (change.change !== UNCOMMITTED && !fault) return;
    await pause(Math.max(rest, busy * REST_FACTOR), signal);
  }
}

async function drawPage(arg: string, from: PathContext): Promise<Drawing> {
  const url = new URL(await browser.resolve([arg], from));
  if (url.protocol === "file:") return drawRemark(`This is an HTML file. ${SEE_WINDOW}\n\n${url.href}`);
  // A click opens it on the computer that shows this terminal, which may be another.
  const local = loopbackOf(url) !== undefined;
  return stacked(drawLink(url), drawRemark(local ? `This address is on ${hostname()}. ${SEE_WINDOW}` : SEE_WINDOW));
}
