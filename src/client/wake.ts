import { closeSync, constants, fstatSync, openSync, writeSync } from "node:fs";
import { wakePath } from "../protocol/paths.ts";

/** Tells a listener of a request through its FIFO. This only saves time, so failures are ignored. */
export function wake(folder: string, listener: string, id: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(wakePath(folder, listener), constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    if (fstatSync(descriptor).isFIFO()) writeSync(descriptor, `${id}\n`);
  } catch {
    // The FIFO has no reader, or is full.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
