import { type Command, type Run, scriptOf } from "./script.ts";

/**
 * Gives a pane's program exactly these bytes. They go by way of a buffer, because `send-keys` would hand them to copy
 * mode, or to every pane of a window with `synchronize-panes`.
 */
export async function write(run: Run, pane: string, bytes: Uint8Array): Promise<void> {
  // No buffer that a command sets can hold a NUL, so that one key is sent only where it would stay in its pane.
  const nul = scriptOf([["send-keys", "-t", pane, "-H", "0"]]);
  const parts = Buffer.from(bytes).toString("latin1").split(/(\0)/).filter(Boolean);
  await Promise.all(
    parts.map((part) =>
      part === "\0"
        ? run(["if-shell", "-F", "-t", pane, "#{==:#{pane_in_mode}#{pane_synchronized},00}", nul])
        : throughBuffer(run, pane, Buffer.from(part, "latin1"), "-r"),
    ),
  );
}

/** tmux brackets it if the program asked for that, which it does not know while the pane is in copy mode. */
export async function paste(run: Run, pane: string, text: string): Promise<void> {
  // An escape could end the paste, and what follows would be keys.
  const plain = text.replace(/(?![\n\r\t])\p{Cc}/gu, "").toWellFormed();
  if (plain) await throughBuffer(run, pane, plain, "-p", ["copy-mode", "-q", "-t", pane]);
}

async function throughBuffer(
  run: Run,
  pane: string,
  data: string | Uint8Array,
  flag: string,
  ...first: Command[]
): Promise<void> {
  const buffer = ["-b", `ovvi-${crypto.randomUUID()}`];
  try {
    await run(...first, ["set-buffer", ...buffer, "--", data], ["paste-buffer", "-d", flag, ...buffer, "-t", pane]);
  } catch (error) {
    await run(["delete-buffer", ...buffer]).catch(() => {});
    throw error;
  }
}
