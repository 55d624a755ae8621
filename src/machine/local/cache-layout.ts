import { logNameOf } from "../../protocol/agent-log.ts";
import { isAgentName } from "../../protocol/agents.ts";
import { isRequestId } from "../../protocol/id.ts";
import type { Layout } from "./own-files.ts";
import { UPLOAD_NAME } from "./uploads.ts";

/** Matches the name of a binary that a listener has uploaded, or has begun to upload. */
export const UPLOADED = /^(ovvi-[0-9a-f]{64}|upload\.\w+)$/;

/** Matches the names of a request's files, and of their temporary files. */
const OF_REQUEST = { test: (name: string): boolean => isRequestId(name.split(".")[0] ?? "") };

const OF_AGENT = { test: (name: string): boolean => logNameOf(name) !== undefined };

const GIVEN_NAME = /^[0-9a-f]{12}\.name(\.\w+\.tmp)?$/;

/** All that ovvi writes in `~/.cache/ovvi`. A name that is missing here stays behind when ovvi is removed. */
export const CACHE_LAYOUT: Layout = [
  {
    name: /^(rpc|sandbox|agents)$/,
    holds: [{ name: OF_REQUEST }, { name: OF_AGENT }, { name: GIVEN_NAME }, { name: /^\w+\.wake$/ }],
  },
  { name: /^messages$/, holds: [{ name: OF_REQUEST }, { name: /^\d+\.\d+\.bell$/ }] },
  { name: /^bin$/, holds: [{ name: UPLOADED }, { name: /^(ovvi(-edit|-browse|-bell)?|current)(\.\w+\.tmp)?$/ }] },
  { name: /^launches$/, holds: [{ name: OF_REQUEST }] },
  { name: /^removed-worktrees(\.tmp)?$/ },
  { name: /^uploads$/, holds: [{ name: UPLOAD_NAME }] },
  { name: /^(presence|claims|desk|relays|setups|reviewed)$/ },
  // An agent's adapter may keep files in a folder of its name.
  { name: { test: isAgentName } },
  { name: /^opencode-(tui\.json|plugin\.js|extension\.js|[0-9a-f-]{36})(\.\w+\.tmp)?$/ },
  { name: OF_REQUEST },
];
