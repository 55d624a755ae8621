import { Database } from "bun:sqlite";
import { stat } from "node:fs/promises";
import { bytePieces } from "../../rpc/flow.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { MachineApi } from "../contract.ts";
import type { Query } from "../sqlite.ts";
import { awaitPermission } from "./permission.ts";

export const sqlite: MachineApi["sqlite"] = {
  async *select(query) {
    const { path } = query;
    // Opening a FIFO waits.
    if (!(await stat(path)).isFile()) throw new RpcError("not_a_file", `${path} is not a regular file`);
    await awaitPermission(path);
    yield* bytePieces(Buffer.from(selectAsJson(query)));
  },
};

/** Reads all rows at once, because a read that waited on its caller would keep the owner from emptying its log. */
function selectAsJson({ path, select, values, limit }: Query): string {
  using database = new Database(path, { readonly: true });
  // A subquery can only read, whereas a read-only database would still allow VACUUM INTO.
  using statement = database.prepare(`SELECT * FROM (${select})`);
  const rows: string[] = [];
  let size = 1;
  for (const row of statement.iterate(...values)) {
    const json = JSON.stringify(row);
    size += Buffer.byteLength(json) + 1;
    if (size > limit) throw new RpcError("too_large", `the rows of ${path} are larger than ${limit} bytes`);
    rows.push(json);
  }
  return `[${rows.join()}]`;
}
