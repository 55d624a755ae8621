import { closeSync, constants, fstatSync, openSync, writeSync } from "node:fs";
import { wakePath } from "../protocol/paths.ts";

/** Tells a listener of a request through its FIFO. This only saves time, so failures are ignored. */
export function wake(folder: string, listener: string, id: string): void {
  writeToFifo(wakePath(folder, listener), `${id}\n`);
}

/** Never waits. Returns whether the path is a FIFO that some process reads. */
export function writeToFifo(path: string, text: string): boolean {
  let [descriptor, isRead] = [undefined as number | undefined, false];
  try {
    descriptor = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    isRead = fstatSync(descriptor).isFIFO();
    if (isRead && text) writeSync(descriptor, text);
  } catch {
    // The FIFO has no reader, or is full.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  return isRead;
}
