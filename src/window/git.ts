import type { Api } from "../rpc/contract.ts";
import type { ServedParts } from "./parts.ts";

export const gitContract = {};

export function gitApi(_parts: ServedParts): Api<typeof gitContract> {
  return {};
}
