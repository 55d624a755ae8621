import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Prompt } from "../../attention/prompts.ts";
import { usePage } from "../state/page.ts";
import { ConsentButton } from "../ui/consent-button.tsx";

export function PromptCard({ prompt }: { prompt: Prompt }): VNode {
  const { link, attempt } = usePage();
  const { id, title, detail, source, action, copies } = prompt;
  // Fetched ahead, because a browser lets a page write the clipboard only in the moment of a click.
  const [text, setText] = useState<string>();
  useEffect(() => {
    if (!copies) return;
    return link.whileOpen(async (signal) => {
      const pieces = await Array.fromAsync(link.stream("prompts.text", { id }, signal));
      if (!signal.aborted) setText(pieces.join(""));
    });
  }, [link, id, copies]);

  async function answer(agreed: boolean): Promise<void> {
    if (agreed && text !== undefined) await navigator.clipboard.writeText(text);
    await link.call("prompts.answer", { id, agreed });
  }

  return (
    <article class="notice prompt">
      <div class="words">
        <h2>{title}</h2>
        {copies ? (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
          <pre class="detail" tabIndex={0}>
            {detail}
          </pre>
        ) : (
          <div class="detail">{detail}</div>
        )}
        <p class="source">{copies ? source : `Asked by ${source}`}</p>
      </div>
      <div class="actions">
        <button type="button" class="button" onClick={() => attempt(answer(false))}>
          Cancel
        </button>
        {copies ? (
          <button
            type="button"
            class="button primary"
            disabled={text === undefined}
            onClick={() => attempt(answer(true))}
          >
            {action}
          </button>
        ) : (
          <ConsentButton label={action} onClick={() => attempt(answer(true))} />
        )}
      </div>
    </article>
  );
}
