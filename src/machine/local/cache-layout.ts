import { isRequestId } from "../../protocol/id.ts";
import type { Layout } from "./own-files.ts";
import { UPLOAD_NAME } from "./uploads.ts";

/** A binary that a listener has sent, or has begun to. */
export const UPLOADED = /^(ovvi-[0-9a-f]{64}|upload\.\w+)$/;

/** A request's files, and the drafts that are named like them. */
const OF_REQUEST = { test: (name: string): boolean => isRequestId(name.split(".")[0] ?? "") };

/** All that ovvi writes in `~/.cache/ovvi`. A name that is missing here stays behind when ovvi is removed. */
export const CACHE_LAYOUT: Layout = [
  { name: /^(rpc|sandbox)$/, holds: [{ name: OF_REQUEST }, { name: /^\w+\.wake$/ }] },
  { name: /^bin$/, holds: [{ name: UPLOADED }, { name: /^(ovvi(-edit|-browse)?|current)(\.\w+\.tmp)?$/ }] },
  { name: /^uploads$/, holds: [{ name: UPLOAD_NAME }] },
  { name: /^(presence|desk|relays|setups|reviewed|codex|pi)$/ },
  { name: /^opencode-(tui\.json|plugin\.js|extension\.js|[0-9a-f-]{36})(\.\w+\.tmp)?$/ },
  { name: OF_REQUEST },
];
