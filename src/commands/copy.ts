import { OvviError } from "../protocol/errors.ts";
import { MAX_INPUT_BYTES } from "../protocol/limits.ts";
import { meansInput } from "../protocol/traits.ts";
import { exactText } from "../text/decode.ts";
import { wordsArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

const NO_CLIPBOARD =
  "the listener has no clipboard: it needs a display with wl-copy, xclip or xsel, a [[clipboard]] in its config, or an open window";

export const copy = defineCommand({
  name: "copy",
  tool: { core: true, destructive: true, idempotent: true },
  summary: "Put text or standard input on the person's clipboard",
  details:
    "Up to 1 MiB, byte for byte. It prints nothing, and ovvi never reads a clipboard. A listener that has none offers a\nCopy button in its window, and answers on the click.",
  args: {
    text: { ...wordsArgument("Copied in place of standard input, with a space between words"), required: false },
  },
  async run({ args: { text }, input: piped, desktop, view, request, askPerson }): Promise<{ bytes: number }> {
    const input = meansInput(text) ? piped : { bytes: Buffer.from(text.join(" ")) };
    if (!input) throw new OvviError("bad_argument", "the request came without its standard input");
    if ("fault" in input) throw new OvviError("bad_argument", input.fault);
    const { bytes } = input;
    if (bytes.length > MAX_INPUT_BYTES) throw new OvviError("bad_argument", "standard input is larger than 1 MiB");
    if (!(await desktop.copy(bytes))) {
      if (view.windows.count === 0 && !request.resumed) throw new OvviError("failed", NO_CLIPBOARD);
      const attachment = exactText(bytes);
      if (attachment === undefined)
        throw new OvviError("failed", "the listener has no clipboard, and its window can copy only UTF-8 text");
      await askPerson("copy", {}, { attachment });
    }
    return { bytes: bytes.length };
  },
  text: () => "",
});
