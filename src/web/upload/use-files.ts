import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useToasts, useUploads } from "../state/parts.ts";
import { spaced } from "./insertion.ts";
import { dragsFiles, dropped, pastedFiles } from "./sources.ts";
import { placeKey, type Receiver, type UploadTarget } from "./uploads.ts";
import "./use-files.css";

/** Takes the files that are pasted or dropped in the nearest element around `inner` that has `data-takes-files`. */
export function useFiles(place: UploadTarget, inner: RefObject<HTMLElement | null>, receiver: Receiver): void {
  const uploads = useUploads();
  const { toast } = useToasts();
  const latest = useRef(receiver);
  latest.current = receiver;
  useLayoutEffect(() => {
    const zone = inner.current?.closest<HTMLElement>("[data-takes-files]") ?? inner.current;
    if (!zone) return;
    function take(event: Event): void {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    function paste(event: ClipboardEvent): void {
      const files = pastedFiles(event);
      if (files.length === 0) return;
      take(event);
      uploads.add(place, files);
    }
    function drag(event: DragEvent): void {
      if (!dragsFiles(event)) return;
      take(event);
      zone?.toggleAttribute("data-drop-here", event.type === "dragover");
      if (event.type !== "drop") return;
      const { files, hasFolder } = dropped(event);
      if (hasFolder) toast("A folder cannot be sent. Drop its files, or an archive of it.");
      if (files.length > 0) uploads.add(place, files);
    }
    const gone = new AbortController();
    const { signal } = gone;
    zone.addEventListener("paste", paste, { signal, capture: true });
    for (const type of ["dragover", "dragleave", "drop"] as const) zone.addEventListener(type, drag, { signal });
    const leave = uploads.enter(place, {
      focus: () => latest.current.focus(),
      insert: (text) => latest.current.insert(text),
    });
    return () => {
      gone.abort();
      leave();
    };
  }, [placeKey(place)]);
}

/** Works like `useFiles` for a text box. A path goes in after the caret, and replaces nothing. */
export function useFilesInText(place: UploadTarget, box: RefObject<HTMLTextAreaElement | null>): void {
  useFiles(place, box, {
    focus: () => box.current?.focus(),
    insert(word) {
      if (!box.current) return false;
      const { value, selectionEnd: at } = box.current;
      // An agent takes a leading slash for a command.
      const path =
        ("agent" in place.to || "machine" in place.to) && value.slice(0, at).trim() === ""
          ? word.replace(/^\/.*/, "'$&'")
          : word;
      box.current.setRangeText(spaced(value.slice(0, at), path, value.slice(at)), at, at, "end");
      box.current.dispatchEvent(new Event("input", { bubbles: true }));
      return true;
    },
  });
}
