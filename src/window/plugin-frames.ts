import type { Api } from "../rpc/contract.ts";
import type { ServedParts } from "./parts.ts";

export const pluginFramesContract = {};

export function pluginFramesApi(_parts: ServedParts): Api<typeof pluginFramesContract> {
  return {};
}
