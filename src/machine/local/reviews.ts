import { existsSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { namesIn, tryRename } from "../../client/files.ts";
import { cacheFolder, reviewsFolder } from "../../protocol/paths.ts";
import type { MachineApi } from "../contract.ts";
import { gather } from "../files.ts";
import { REVIEW_ID } from "../reviews.ts";
import type { Layout } from "./own-files.ts";
import { replaceFile } from "./replace.ts";

const MAX_FILE_BYTES = 32 * 2 ** 20;
const KEPT_MS = 180 * 24 * 3_600_000;

/** All that ovvi writes in `reviewsFolder`. */
export const REVIEWS_LAYOUT: Layout = [{ name: REVIEW_ID }];

export function reviewFiles(home: string): MachineApi["reviews"] {
  const folder = reviewsFolder(home);
  return {
    async *put({ review, name }, signal, input) {
      const bytes = input ? await gather(input, MAX_FILE_BYTES) : "";
      signal.throwIfAborted();
      mkdirSync(`${folder}/${review}`, { recursive: true, mode: 0o700 });
      replaceFile(`${folder}/${review}/${name}`, bytes);
      yield* [];
    },
    async rename({ from, to }) {
      if (!existsSync(`${folder}/${to}`)) tryRename(`${folder}/${from}`, `${folder}/${to}`);
    },
    remove: async ({ review, name }) => rmSync(`${folder}/${review}/${name}`, { force: true }),
  };
}

/** Removes the reviews that have had no round for half a year, and the snapshots of 0.2.0 that are as old. */
export function sweepReviews(home: string, now: number): void {
  const sweep = (folder: string, own: RegExp): void => {
    for (const name of namesIn(folder).filter((name) => own.test(name))) {
      const stats = lstatSync(`${folder}/${name}`, { throwIfNoEntry: false });
      if (stats && now - stats.mtimeMs > KEPT_MS) rmSync(`${folder}/${name}`, { recursive: true, force: true });
    }
  };
  sweep(reviewsFolder(home), REVIEW_ID);
  sweep(`${cacheFolder(home)}/reviewed`, /^r\w{8}$/);
}
