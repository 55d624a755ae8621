import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { printable, shorten } from "../../protocol/text.ts";
import type { PaneRef } from "../../session/ref.ts";
import { useLink, useToasts, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { useSteady } from "../ui/use-steady.ts";
import { type OfferedCopy, ProgramCopies } from "./program-copies.ts";
import "../pending/click-request.css";

/** A copy that comes this soon after a key or a click in the terminal counts as the person's own. */
const ASKED_MS = 5000;
const PREVIEW_LENGTH = 400;
/** Every sheet is part of the page's first load, so the offer looks like a pending copy and has no sheet of its own. */
const IN_CORNER = "position:absolute;top:0;right:0;z-index:var(--z-raised);width:min(24em,100%);max-height:100%";

interface Props {
  at: PaneRef;
  host: RefObject<HTMLElement | null>;
  streams: boolean;
}

/** Handles what the pane's program copies with OSC 52, and shows the offer when that needs a click. */
export function CopyOffer({ at, host, streams }: Props): VNode | null {
  const link = useLink();
  const world = useWorld();
  const { toast } = useToasts();
  const usedAt = useRef(Number.NEGATIVE_INFINITY);
  const [copies] = useState(
    () =>
      new ProgramCopies(link, at, {
        wasAsked: () => performance.now() - usedAt.current < ASKED_MS && !!host.current?.matches(":focus-within"),
        isTrusted: () => world.machine(at.machine)?.remote === false,
        tellCopied: (text) => toast(`Copied ${sizeOf(text)} from the terminal.`),
      }),
  );

  useLayoutEffect(() => {
    if (!streams) return;
    const stop = new AbortController();
    function noteUse({ target }: Event): void {
      if (!(target as Element).closest(".click-request")) usedAt.current = performance.now();
    }
    // The host's parent has the key row too.
    for (const type of ["keydown", "input", "click"])
      host.current?.parentElement?.addEventListener(type, noteUse, { capture: true, signal: stop.signal });
    void copies.follow(stop.signal);
    return () => stop.abort();
  }, [streams]);

  const copy = copies.offered.value;
  const machine = world.machine(at.machine);
  const sender = machine?.remote ? `A program on ${machine.name}` : "A program";
  // A new copy gets new buttons, so that neither a key nor a click applies to text that the person has not seen.
  return copy ? <Offer key={copy.id} copy={copy} copies={copies} sender={sender} /> : null;
}

function Offer({ copy, copies, sender }: { copy: OfferedCopy; copies: ProgramCopies; sender: string }): VNode {
  const { attempt } = useToasts();
  const box = useRef<HTMLElement>(null);
  const { steady, checkSteady } = useSteady(box);
  const { text, fault } = copy;
  return (
    <section class="notice click-request" style={IN_CORNER} aria-label="Text for your clipboard" ref={box}>
      <p role="status">{fault ? `${sender} could not copy. ${fault}` : `${sender} offers ${sizeOf(text)}.`}</p>
      {!fault && <pre class="detail">{printable(shorten(text, PREVIEW_LENGTH).replaceAll("\r\n", "\n"))}</pre>}
      {/* Preventing the default lets the terminal keep the focus, and so keep control of the pane. */}
      <div class="actions" role="toolbar" onMouseDown={(event) => event.preventDefault()}>
        <Button onClick={() => copies.dismiss(copy)}>Dismiss</Button>
        {!fault && (
          <Button primary aria-disabled={!steady} onClick={() => checkSteady() && attempt(copies.accept(copy))}>
            Copy
          </Button>
        )}
      </div>
    </section>
  );
}

function sizeOf(text: string): string {
  const { length } = text.replace(/[\u{10000}-\u{10ffff}]/gu, " ");
  return length === 1 ? "1 character" : `${length.toLocaleString("en")} characters`;
}
