import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import type { TmuxCommand } from "./script.ts";

const MAX_REPLY_LENGTH = 4 * 2 ** 20;
const MAX_AWAITED = 10_000;

/** tmux has answered a command with an error. */
export class TmuxRefusal extends OvviError {
  constructor(fault: string) {
    super("failed", `tmux: ${shorten(fault, 300)}`);
  }
}

/**
 * Picks the replies out of a control client's lines. One line of commands gets any number of blocks, and a captured
 * screen can look like a block's end, so a reply ends only at a random word that a last command prints.
 */
export class Replies {
  private readonly awaited: { word: string; reply: PromiseWithResolvers<string> }[] = [];
  /** The text after `%begin` in the open block. It ends in 1 if the command was ours, and not a hook's. */
  private block?: string;
  private printed = "";
  private blockStart = 0;
  private fault?: string;
  private ending?: Error;

  /** Awaits one more reply. The caller must send `closing` after its commands, on a line of its own. */
  expect(): { reply: Promise<string>; closing: TmuxCommand } {
    if (this.awaited.length >= MAX_AWAITED) this.end(new OvviError("failed", "tmux does not answer."));
    const [word, reply] = [crypto.randomUUID(), Promise.withResolvers<string>()];
    if (this.ending) reply.reject(this.ending);
    else this.awaited.push({ word, reply });
    return { reply: reply.promise, closing: ["display-message", "-p", word] };
  }

  /** Consumes a line, and returns false if the line is not part of a reply. */
  take(line: string): boolean {
    if (line === this.awaited[0]?.word) this.settle();
    else if (this.block === undefined) {
      if (!line.startsWith("%begin ")) return line.startsWith("%end ");
      [this.block, this.blockStart] = [line.slice("%begin ".length), this.printed.length];
    } else if (line === `%end ${this.block}`) this.block = undefined;
    else if (line === `%error ${this.block}`) {
      if (this.block.endsWith(" 1")) this.fault ??= this.printed.slice(this.blockStart).trim();
      this.block = undefined;
    } else if (this.block.endsWith(" 1")) this.printed += `${line}\n`;
    if (this.printed.length > MAX_REPLY_LENGTH) throw new OvviError("failed", "tmux printed more than 4 MiB");
    return true;
  }

  end(error: Error): void {
    this.ending ??= error;
    for (const { reply } of this.awaited.splice(0)) reply.reject(error);
  }

  private settle(): void {
    const { reply } = this.awaited.shift() ?? {};
    if (this.fault === undefined) reply?.resolve(this.printed);
    else reply?.reject(new TmuxRefusal(this.fault));
    [this.block, this.printed, this.fault] = [undefined, "", undefined];
  }
}
