import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Windows } from "../view/windows.ts";
import { parseLabel } from "./label.ts";

/** Returns the plugin's open cards. Throws if one has unsaved edits, which a reload would lose. */
export function cleanCards(id: string, sessionIndex: SessionIndex, windows: Windows): Target[] {
  const cards = sessionIndex.panes().filter(({ pane }) => parseLabel(pane.label)?.kind === id);
  const dirty = cards.find((card) => windows.problem(refOf(card)).dirty);
  if (dirty) throw new OvviError("dirty", `the ${id} card in pane ${dirty.pane.id} has unsaved edits`);
  return cards;
}
