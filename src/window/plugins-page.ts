import type { Api } from "../rpc/contract.ts";
import type { ServedParts } from "./parts.ts";

export const pluginsPageContract = {};

export function pluginsPageApi(_parts: ServedParts): Api<typeof pluginsPageContract> {
  return {};
}
