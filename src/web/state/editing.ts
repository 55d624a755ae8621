import { type Signal, signal } from "@preact/signals";

const KEY = "ovvi.editing";

/** The id of the pending edit whose editor is open in this tab. It outlasts a reload. */
export function createEditing(): Signal<string | undefined> {
  const editing = signal(sessionStorage.getItem(KEY) ?? undefined);
  editing.subscribe((id) => (id ? sessionStorage.setItem(KEY, id) : sessionStorage.removeItem(KEY)));
  return editing;
}
