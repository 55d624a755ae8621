import type { PaneRef } from "../session/ref.ts";

export const MAX_FLOATS = 16;

export interface Float {
  at: PaneRef;
  onTop: boolean;
}
