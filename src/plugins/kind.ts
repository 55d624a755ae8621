import { resolveForPlugin } from "../cards/git/resolve.ts";
import type { CardKind, Opens, PathContext } from "../cards/kind.ts";
import { fit } from "../cards/openers.ts";
import { atMost, findSubject, subjectArg } from "../cards/subject.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Plugin } from "./registry.ts";

export function kindOf({ id, source, manifest }: Plugin, log: string): CardKind {
  const { version, description, ovvi } = manifest;
  const { name, icon, opens, chooser } = ovvi;
  return {
    id,
    name,
    icon,
    description,
    version,
    opens,
    chooser,
    source,
    log,
    resolve: (words, from) => resolve(id, opens, words, from),
  };
}

async function resolve(id: string, opens: Opens, words: readonly string[], from: PathContext): Promise<string> {
  const { files, urls, folders, git } = opens;
  // A plugin that declares nothing in `opens` takes any text.
  if (files.length + urls.length === 0 && !folders && !git) return words.join(" ");
  if (git && words.length === 2) return resolveForPlugin(words, from);
  atMost(1, words, `${id} [<path or URL>]`);
  if (words.length === 0 && !folders && !git) return "";
  const subject = await findSubject(words[0] ?? ".", from);
  if (fit({ opens }, subject) === 0) {
    const claims = [...files, ...urls, folders && "folders", git && "git repositories"].filter(Boolean).join(", ");
    throw new OvviError("bad_argument", `${id} does not open ${subjectArg(subject)}; it opens ${claims}`);
  }
  return "folder" in subject && !folders ? resolveForPlugin(words, from) : subjectArg(subject);
}
