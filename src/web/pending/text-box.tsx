import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { useBrowserState } from "../state/parts.ts";
import { sendsText } from "../ui/keys.ts";
import { AttachButton } from "../upload/attach-button.tsx";
import type { UploadTarget } from "../upload/uploads.ts";
import { useFilesInText } from "../upload/use-files.ts";
import "./text-box.css";

interface Props {
  label: string;
  /** The destination of files that are pasted, dropped or picked here. */
  place: UploadTarget;
  text: string;
  setText(text: string): void;
  /** What Enter does. Shift+Enter starts a new line. */
  submit?(): void;
}

export function TextBox({ label, place, text, setText, submit }: Props): VNode {
  const { phone } = useBrowserState();
  const box = useRef<HTMLTextAreaElement>(null);
  useFilesInText(place, box);
  function press(event: KeyboardEvent): void {
    if (!submit || !sendsText(event, phone.value)) return;
    event.preventDefault();
    submit();
  }
  return (
    <div class="text-box">
      <textarea
        ref={box}
        aria-label={label}
        placeholder={label}
        data-key="m"
        rows={1}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={press}
      />
      <AttachButton place={place} />
    </div>
  );
}
