import { render } from "preact";
import { CopyButton } from "./copy-button.tsx";

/** Gives each code block of a newly drawn part a button. The text is read now, before a diagram takes its place. */
export function offerCodeCopies(part: HTMLElement): void {
  for (const block of part.querySelectorAll("pre")) {
    const frame = Object.assign(document.createElement("div"), { className: "code-block" });
    const holder = document.createElement("div");
    block.replaceWith(frame);
    frame.append(block, holder);
    // Safari lets keys scroll only what can take the focus.
    block.tabIndex = 0;
    render(<CopyButton label="Copy the code" text={block.textContent} />, holder);
  }
}
