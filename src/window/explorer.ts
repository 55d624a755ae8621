import type { Api } from "../rpc/contract.ts";
import type { ServedParts } from "./parts.ts";

export const explorerContract = {};

export function explorerApi(_parts: ServedParts): Api<typeof explorerContract> {
  return {};
}
