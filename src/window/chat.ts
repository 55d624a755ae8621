import type { Api } from "../rpc/contract.ts";
import type { ServedParts } from "./parts.ts";

export const chatContract = {};

export function chatApi(_parts: ServedParts): Api<typeof chatContract> {
  return {};
}
