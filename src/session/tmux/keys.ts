import { messageOf } from "../../protocol/errors.ts";
import { TmuxRefusal } from "./replies.ts";
import { type Run, scriptOf, type TmuxCommand } from "./script.ts";

/**
 * Gives a pane's program exactly these bytes. They go by way of `paste-buffer`, because `send-keys` would hand them to
 * copy mode, or to every pane of a window with `synchronize-panes`.
 */
export async function writeBytes(run: Run, pane: string, bytes: Uint8Array): Promise<void> {
  const parts = Buffer.from(bytes).toString("latin1").split(/(\0)/).filter(Boolean);
  await Promise.all(
    parts.map((part) =>
      part === "\0" ? writeNul(run, pane) : asSeparator(run, pane, Buffer.from(part, "latin1"), "-d"),
    ),
  );
}

/** No command's argument can hold a NUL, so this one key is sent only where `send-keys` would keep it in its pane. */
async function writeNul(run: Run, pane: string): Promise<void> {
  const branches = [scriptOf([["send-keys", "-t", pane, "-H", "0"]]), scriptOf([["display-message", "-p", "dropped"]])];
  if (await run(["if-shell", "-F", "-t", pane, "#{==:#{pane_in_mode}#{pane_synchronized},00}", ...branches]))
    throw new TmuxRefusal("Ctrl+Space cannot be sent in copy mode, or to one pane of a synchronized window");
}

/** Pastes text, bracketed if the program asked for that. It first leaves copy mode, in which tmux cannot tell. */
export async function paste(run: Run, pane: string, text: string): Promise<void> {
  // An escape could end the paste, and what follows would be keys.
  const plain = text.replace(/(?![\n\r\t])\p{Cc}/gu, "").toWellFormed();
  if (plain) await asSeparator(run, pane, plain.replaceAll("\n", "\r"), "-dp", ["copy-mode", "-q", "-t", pane]);
}

/**
 * Pastes a buffer of one line break, with `data` as the separator that takes the break's place. From 3.7 tmux turns a
 * buffer's control characters into text, but every version writes a separator as it is.
 */
async function asSeparator(
  run: Run,
  pane: string,
  data: string | Uint8Array,
  flags: string,
  ...first: TmuxCommand[]
): Promise<void> {
  const buffer = `ovvi-${crypto.randomUUID()}`;
  // A paste crashes tmux before 3.4 if the pane is dead, and vanishes if its input is off. Such a pane gets no buffer.
  const fill = scriptOf([["set-buffer", "-b", buffer, "\n"]]);
  const fillIfLive = ["if-shell", "-F", "-t", pane, "#{==:#{pane_dead}#{pane_input_off},00}", fill];
  try {
    await run(...first, fillIfLive, ["paste-buffer", flags, "-b", buffer, "-s", data, "-t", pane]);
  } catch (error) {
    if (messageOf(error).includes(buffer)) throw new TmuxRefusal("the pane has exited, or its input is turned off");
    await run(["delete-buffer", "-b", buffer]).catch(() => {});
    throw error;
  }
}
