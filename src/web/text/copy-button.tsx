import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { IconButton } from "../ui/button.tsx";
import "./copy-button.css";

const CONFIRMING_MS = 2000;

/** Copies a text, and says for a moment whether that has worked. It uses no context, so it can be a root of its own. */
export function CopyButton({ label, text }: { label: string; text: string }): VNode {
  const [outcome, setOutcome] = useState<{ isCopied: boolean }>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), CONFIRMING_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ isCopied: true });
    } catch {
      setOutcome({ isCopied: false });
    }
  }
  return (
    <div class="copy-button">
      <IconButton icon={outcome?.isCopied ? "check" : "copy"} label={label} onClick={copy} />
      <span role="status">{outcome && (outcome.isCopied ? "Copied" : "The browser refused to copy")}</span>
    </div>
  );
}
