import { useEffect, useState } from "preact/hooks";
import { type Lines, splitLines } from "../../../comments/anchor.ts";
import { messageOf } from "../../../protocol/errors.ts";
import { oldVersion } from "../context.ts";
import type { FileDiff } from "../file.ts";
import type { DiffReview } from "./state.ts";

interface Read {
  old?: Lines;
  fault?: string;
  /** There has been an answer. */
  settled?: boolean;
}

/** A file's old version, read anew for each diff of it, and again whenever `attempt` changes after a fault. */
export function useOldVersion(shared: DiffReview, file: FileDiff, wanted: boolean, attempt: unknown): Read {
  const [read, setRead] = useState<Read & { of?: FileDiff }>({});
  // The diff of a file that is all new or all gone leaves nothing out.
  const whole = file.status === "added" || file.status === "deleted";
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
