import type { VNode } from "preact";
import { isComposing } from "../ui/keys.ts";

interface Props {
  label: string;
  text: string;
  setText(text: string): void;
  /** What Enter does. Shift+Enter starts a new line. */
  submit?(): void;
}

export function TextBox({ label, text, setText, submit }: Props): VNode {
  function press(event: KeyboardEvent): void {
    if (!submit || event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    submit();
  }
  return (
    <textarea
      aria-label={label}
      placeholder={label}
      data-key="m"
      rows={1}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
      onKeyDown={press}
    />
  );
}
