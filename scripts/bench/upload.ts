import { scopeOf } from "../../src/comments/scope.ts";
import { upload as send } from "../../test/support/upload.ts";
import type { Report } from "./report.ts";
import { transfer } from "./transfer.ts";

export function upload(report: Report): Promise<void> {
  return transfer(report, "upload", ({ window, machine, source }) =>
    send(window, { scope: scopeOf(machine, "explorer", "/") }, "large.bin", Bun.file(source)),
  );
}
