import type { VNode } from "preact";
import type { OnDisk } from "../../../server/api/files.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import type { FileError } from "./file-buffer.ts";
import { Unshown } from "./unshown.tsx";

const TITLES: Record<string, string> = {
  ENOENT: "This file has been deleted",
  EACCES: "You may not read this file",
  not_a_file: "This is not a regular file",
  too_large: "This file is too large to show",
};

export function errorTitle({ code = "" }: FileError): string {
  return TITLES[code] ?? "This file cannot be read";
}

export function Unreadable({ file, fault }: { file: OnDisk; fault: FileError }): VNode {
  if (fault.code === "too_large") return <Unshown file={file} title={errorTitle(fault)} />;
  return (
    <EmptyState title={errorTitle(fault)}>
      <p>{fault.message}</p>
    </EmptyState>
  );
}
