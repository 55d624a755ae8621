import { useEffect, useState } from "preact/hooks";
import { type Lines, splitLines } from "../../../comments/anchor.ts";
import { messageOf } from "../../../protocol/errors.ts";
import { oldVersion } from "../context.ts";
import type { FileDiff } from "../file.ts";
import type { DiffReview } from "./state.ts";

interface Read {
  old?: Lines;
  fault?: string;
  /** Whether a read has finished, with or without success. */
  settled?: boolean;
}

/** Reads a file's old version for each new diff of the file, and again after a fault whenever `attempt` changes. */
export function useOldVersion(shared: DiffReview, file: FileDiff, wanted: boolean, attempt: unknown): Read {
  const [read, setRead] = useState<Read & { of?: FileDiff }>({});
  // The diff of an added or deleted file already has every line.
  const whole = file.status === "added" || file.status === "deleted" || file.lacksLines;
  useEffect(() => {
    if (!wanted || whole || read.of === file) return;
    const stop = new AbortController();
    const fail = (fault: string): void => setRead(({ old }) => ({ old, fault, settled: true }));
    shared.read(file.path, stop.signal).then(
      (text) => {
        const old = oldVersion(file.lines, splitLines(text));
        if (old) setRead({ old, of: file, settled: true });
        else fail("the file is not as this diff has it");
      },
      (error) => stop.signal.aborted || fail(messageOf(error)),
    );
    return () => stop.abort();
  }, [file, wanted, attempt]);
  return whole ? { settled: true } : read;
}
