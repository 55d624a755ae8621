import * as v from "valibot";
import { gather } from "../../machine/files.ts";
import { Tokens, type UsageSource } from "../usage.ts";
import type { ContextUse } from "../view.ts";

const MAX_BYTES = 4096;

/** OpenCode's own sidebar adds up the same tokens, of the last reply that has any output. */
const LAST_REPLY = `
  SELECT data ->> 'summary' IS 1 AS compacts,
    (data ->> '$.tokens.input') + (data ->> '$.tokens.output') + (data ->> '$.tokens.reasoning')
      + (data ->> '$.tokens.cache.read') + (data ->> '$.tokens.cache.write') AS used
  FROM message
  WHERE session_id = ?1 AND json_valid(data) AND data ->> 'role' = 'assistant' AND data ->> '$.tokens.output' > 0
  ORDER BY time_created DESC, id DESC LIMIT 1`;

/** The tokens of the reply that sums up a conversation are those from before the compaction. */
const Rows = v.pipe(v.string(), v.parseJson(), v.tuple([v.object({ compacts: v.literal(0), used: Tokens })]));

export async function usage({ machine, path, conversation, signal }: UsageSource): Promise<ContextUse | undefined> {
  const query = { path, select: LAST_REPLY, values: [conversation], limit: MAX_BYTES };
  const rows = v.safeParse(Rows, (await gather(machine.sqlite.select(query, signal), MAX_BYTES)).toString());
  return rows.success ? { used: rows.output[0].used } : undefined;
}
