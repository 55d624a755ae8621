import type { Api } from "../rpc/contract.ts";
import type { ServedParts } from "./parts.ts";

export const browserContract = {};

export function browserApi(_parts: ServedParts): Api<typeof browserContract> {
  return {};
}
