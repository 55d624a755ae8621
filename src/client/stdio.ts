import { writeSync } from "node:fs";
import { type Answer, errorAnswer } from "../protocol/answer.ts";
import { asOvviError, codeOf } from "../protocol/errors.ts";
import { MAX_INPUT_BYTES } from "../protocol/limits.ts";
import { hasFlag } from "../protocol/request.ts";

export const STDOUT = 1;
export const STDERR = 2;

/** Writes every byte before it returns, so that exiting cuts nothing. Returns false when the reader has gone. */
export function print(descriptor: number, text: string): boolean {
  const bytes = new TextEncoder().encode(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes.subarray(written));
    } catch (error) {
      if (codeOf(error) === "EPIPE") return false;
      if (codeOf(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
  return true;
}

export function printAnswer({ code, stdout, stderr }: Answer): number {
  print(STDOUT, stdout);
  print(STDERR, stderr);
  return code;
}

/** `words` is the command line, which says whether JSON is wanted. */
export function printError(error: unknown, words: readonly string[]): number {
  const { code, stdout, stderr } = errorAnswer(asOvviError(error), hasFlag(words, "--json"));
  try {
    print(STDOUT, stdout);
  } catch {
    // The error being printed may be that standard output cannot be written.
  }
  print(STDERR, stderr);
  return code;
}

/** Stops reading one byte past the limit, which is enough to tell that the input is too large. */
export async function readInput(limit = MAX_INPUT_BYTES): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of Bun.stdin.stream()) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return Buffer.concat(chunks, Math.min(size, limit + 1));
}
