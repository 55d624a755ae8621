import { OvviError } from "../protocol/errors.ts";
import { MAX_INPUT_BYTES } from "../protocol/limits.ts";
import { defineCommand } from "./command.ts";

export const copy = defineCommand({
  name: "copy",
  summary: "Put standard input on the person's clipboard",
  details: "Up to 1 MiB, byte for byte. It prints nothing, and ovvi never reads a clipboard.",
  args: {},
  async run({ input, desktop }): Promise<{ bytes: number }> {
    if (!input) throw new OvviError("bad_argument", "the request came without its standard input");
    if ("fault" in input) throw new OvviError("bad_argument", input.fault);
    if (input.bytes.length > MAX_INPUT_BYTES)
      throw new OvviError("bad_argument", "standard input is larger than 1 MiB");
    if (await desktop.copy(input.bytes)) return { bytes: input.bytes.length };
    throw new OvviError(
      "failed",
      "the listener has no clipboard: it needs a display with wl-copy, xclip or xsel, or a [[clipboard]] in its config",
    );
  },
  text: () => "",
});
