import { OvviError } from "../../protocol/errors.ts";
import { lineAnchor } from "../../text/file-line.ts";
import { defineKind } from "../built-in-kind.ts";
import { OPENS_NOTHING } from "../kind.ts";
import { atMost, findSubject, subjectArg } from "../subject.ts";

export const explorer = defineKind({
  id: "explorer",
  name: "Explorer",
  icon: "folder",
  description: "Files and folders: Markdown, code, images, PDF, tables and HTML",
  opens: { ...OPENS_NOTHING, files: ["*"], folders: true },
  fallbackFor: "paths",
  async resolve(words, from) {
    atMost(1, words, "explorer [<path>]");
    const subject = await findSubject(words[0] ?? ".", from);
    if ("url" in subject)
      throw new OvviError("bad_argument", "explorer opens files and folders, and browser addresses");
    return subjectArg(subject);
  },
  async part([word = "."], from) {
    const subject = await findSubject(word, from);
    if (!("folder" in subject))
      return "file" in subject && subject.at ? `${subject.file}#${lineAnchor(subject.at)}` : undefined;
    const found = await from.machine.files.stat({ path: subject.folder });
    // git names a repository by its real path.
    return found?.kind === "folder" ? found.real.replace(/\/?$/, "/") : undefined;
  },
  // The explorer reads through the `files` and `grants` APIs, which other kinds and plugins share.
  methods: {},
  serve: () => ({}),
});
