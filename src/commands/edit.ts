import { readEditable } from "../cards/editable.ts";
import { absolutePath } from "../cards/subject.ts";
import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import { optional, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";

const LINE = /^\+(\d{1,9})$/;

export const edit = defineCommand({
  name: "edit",
  summary: "Have the person edit a file in the window, and wait until they are done",
  details: `It is meant for $EDITOR, also as the one word \`ovvi-edit\`. Done exits 0 once the file is on disk, and Cancel is
\`declined\`. It prints nothing, and waits for as long as the person takes. The file is UTF-8 text of up to 32 MiB.`,
  tool: { destructive: true },
  args: {
    line: { ...optional(textArgument("The line to start on, such as +12")), placeholder: "+line" },
    file: textArgument("The file, which need not exist"),
  },
  async run({ args, asker, checkCaller, askPerson }): Promise<{ path: string; saved: boolean }> {
    const line = args.line === undefined ? undefined : parseLine(args.line);
    if (args.file === "" || LINE.test(args.file))
      throw new OvviError("usage", "the file is missing; usage: ovvi edit [+<line>] <file>");
    const { path } = await readEditable(asker.machine, absolutePath(args.file, asker.cwd));
    checkCaller();
    return { path, ...(await askPerson("edit", { path, line })) };
  },
  text: () => "",
});

function parseLine(word: string): number {
  const [, digits] = LINE.exec(word) ?? [];
  if (digits) return Number(digits);
  throw new OvviError(
    "usage",
    `edit takes one file, and before it only a line such as +12, not ${JSON.stringify(shorten(word, 80))}`,
  );
}
