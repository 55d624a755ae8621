import { lstatSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { fileTime } from "../../../client/clock.ts";
import { namesIn, removeFile } from "../../../client/files.ts";
import { codeOf } from "../../../protocol/errors.ts";
import { DETACHED_LIFETIME_MS, SWEEP_AGE_MS } from "../../../protocol/limits.ts";
import { claimsFolder } from "../../../protocol/paths.ts";
import { CLAIM_MS } from "../../agents.ts";
import type { MachineApi } from "../../contract.ts";
import { replaceLink } from "../replace.ts";

const FINISHED = "finished";
const MAX_CLAIMS = 5000;

/** A claim is a link whose target names its listener. Making one is atomic, also on a network disk. */
export function claims(home: string, listener: string): MachineApi["claims"] {
  const folder = claimsFolder(home);
  const pathOf = (key: string): string => `${folder}/${Bun.SHA256.hash(key, "hex").slice(0, 32)}`;
  const holderOf = (path: string): string | undefined =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;

  return {
    async take({ key }) {
      const path = pathOf(key);
      const holder = holderOf(path);
      if (holder === FINISHED) return "finished";
      if (holder === listener) return "ours";
      if (holder && Math.abs(fileTime(home) - lstatSync(path).mtimeMs) < CLAIM_MS) return "theirs";
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        if (holder) removeFile(path);
        symlinkSync(listener, path);
      } catch (error) {
        // If no claim can be written, as on a full disk, telling the person twice is better than never.
        if (codeOf(error) === "EEXIST" && holderOf(path)) return "theirs";
      }
      return "ours";
    },
    async finish({ key }) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      replaceLink(pathOf(key), FINISHED);
    },
    async giveUp({ key }) {
      if (holderOf(pathOf(key)) === listener) removeFile(pathOf(key));
    },
  };
}

/** Nothing that is over a day old is announced, so its claim can go. */
export function sweepClaims(home: string, now: number): void {
  const all = namesIn(claimsFolder(home)).map((name) => {
    const path = `${claimsFolder(home)}/${name}`;
    return { path, age: Math.abs(now - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)) };
  });
  for (const [at, { path, age }] of all.sort((a, b) => a.age - b.age).entries())
    if (at >= MAX_CLAIMS || age > DETACHED_LIFETIME_MS + SWEEP_AGE_MS) removeFile(path);
}
