import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PayloadOf } from "../../attention/kinds/table.ts";
import { lastParagraph } from "./last-paragraph.ts";
import { Revealed } from "./revealed.tsx";
import "./permission-context.css";

/** Only plain words count as bold, so that a pattern of file names keeps its stars. */
const BOLD = /(?<=^|\s)\*\*(\p{L}[^*/`\n]*)\*\*(?![\p{L}/*])/u;
const CODE = /(?<!`)`([^`\n]+)`(?!`)/g;
/** The folded paragraph joins the lines of a list or of code. */
const LINE_BREAK = /.\n./;
const FENCED = /^```\w*\n([^`]*)\n```$/gm;

/** The agent's last paragraph, which unfolds to its whole message. It is quoted, and never drawn as code, so that it cannot pass for the command. */
export function Said({ text }: { text: string }): VNode {
  const words = useRef<HTMLParagraphElement>(null);
  const [open, setOpen] = useState(false);
  const [isCut, setCut] = useState(false);
  const paragraph = open ? text : lastParagraph(text);
  const shown = paragraph.replace(FENCED, (_, code: string) => code.replace(/^.+$/gm, "‘$&’"));
  useLayoutEffect(() => {
    const element = words.current as HTMLElement;
    const measure = (): void => setCut(element.scrollHeight > element.clientHeight + 1);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [text]);
  return (
    <blockquote class="said-before" aria-label="What the agent wrote before it asked" data-open={open || undefined}>
      <p ref={words}>
        {shown.split(BOLD).map((part, at) => {
          const revealed = <Revealed key={at} text={part.replace(CODE, "‘$1’")} />;
          return at % 2 === 1 ? <strong key={at}>{revealed}</strong> : revealed;
        })}
      </p>
      {(isCut || open || paragraph !== text || LINE_BREAK.test(text)) && (
        <button type="button" data-way="e" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Show less" : "Show all"}
        </button>
      )}
    </blockquote>
  );
}

/** Says what the call is for and where it would run. Neither is ever cut short, since Codex may name a host there. */
export function Purpose({ payload: { tool, description, folder } }: { payload: PayloadOf<"permission"> }): VNode {
  return (
    <p class="purpose">
      {description && (
        <bdi class="description">
          <Revealed text={description} />
        </bdi>
      )}
      <span>
        <Revealed text={tool} />
        {folder && (
          <>
            {" in "}
            <bdo dir="ltr">
              <Revealed text={folder} />
            </bdo>
          </>
        )}
      </span>
    </p>
  );
}
