import { MAX_INPUT_BYTES } from "../../protocol/limits.ts";
import { exactText } from "../../text/decode.ts";
import type { ProgramCopy } from "../copy-offer.ts";

/** The start of OSC 52, as a control client prints it. tmux's passthrough only doubles the escapes, so it has this too. */
const START = "\\033]52;";
/** Matches the end of the selection's name and the base64. The line breaks that `base64` prints are part of that. */
const BODY_END = /[^A-Za-z0-9+/=;\\]|\\(?!012|015)/;
const LINE_BREAKS = /\\01[25]/g;
const TERMINATOR = /^(\\007|(\\033){1,4}\\134)/;
const HALF_TERMINATOR = /^(\\033){1,4}$/;
const BODY = /^[cpqs0-7]{0,12};([^;]+)$/;
/** The base64 of the largest copy, with room for the selection's name. */
export const MAX_BODY_LENGTH = Math.ceil(MAX_INPUT_BYTES / 3) * 4 + 13;

const TOO_LARGE = { fault: "The text is larger than 1 MiB." };

/** Finds OSC 52 in one pane's output. It ignores a query, a request to clear the clipboard, and all that is malformed. */
export class CopyReader {
  /** The end of the last output, where a sequence may have begun to start or to end. */
  private carried = "";
  private body?: string;

  constructor(private readonly found: (copy: ProgramCopy) => void) {}

  /** Takes output with tmux's octal escapes still in it, and returns whether any of it was part of a copy. */
  read(output: string): boolean {
    let [rest, copying] = [this.carried + output, false];
    for (;;) {
      if (this.body === undefined) {
        const start = rest.indexOf(START);
        if (start === -1) {
          this.carried = rest.slice(1 - START.length);
          return copying;
        }
        [this.body, rest] = ["", rest.slice(start + START.length)];
      }
      copying = true;
      const end = BODY_END.exec(rest)?.index ?? rest.length;
      this.body += rest.slice(0, end).replace(LINE_BREAKS, "");
      rest = rest.slice(end);
      if (this.body.length > MAX_BODY_LENGTH) this.found(TOO_LARGE);
      else if (TERMINATOR.test(rest)) this.finish(this.body);
      else if (rest === "" || HALF_TERMINATOR.test(rest)) {
        this.carried = rest;
        return true;
      }
      this.body = undefined;
    }
  }

  /** Notes a gap in the output. What follows the gap must not be taken for the rest of a copy. */
  interrupt(): void {
    if (this.body !== undefined) this.found({ fault: "The pane printed too fast for all of the text to arrive." });
    [this.body, this.carried] = [undefined, ""];
  }

  private finish(body: string): void {
    const bytes = fromBase64(BODY.exec(body)?.[1] ?? "");
    if (!bytes?.length) return;
    const text = exactText(bytes);
    if (bytes.length > MAX_INPUT_BYTES) this.found(TOO_LARGE);
    else this.found(text === undefined ? { fault: "The window can copy only UTF-8 text." } : { text });
  }
}

function fromBase64(text: string): Uint8Array | undefined {
  try {
    return Uint8Array.fromBase64(text);
  } catch {
    return undefined;
  }
}
