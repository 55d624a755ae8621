import { useEffect, useState } from "preact/hooks";
import { useLink } from "../state/parts.ts";

/** Fetches an item's attachment early, because a page may write the clipboard or open a tab only during a click. */
export function useAttachment(id: string): string | undefined {
  const link = useLink();
  const [text, setText] = useState<string>();
  useEffect(
    () =>
      link.whileOpen(async (signal) => {
        const pieces = await Array.fromAsync(link.stream("pending.attachment", { id }, signal));
        if (!signal.aborted) setText(pieces.join(""));
      }),
    [link, id],
  );
  return text;
}
