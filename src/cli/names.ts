/** Apart from the verbs themselves, because every call reads this list and must not load them. */
export const LOCAL_VERBS = ["serve", "inbox", "log"] as const;
export type VerbName = (typeof LOCAL_VERBS)[number];

const OWN_OPTIONS = ["--help", "-h", "--version"];

export function isLocalVerb(word: string | undefined): boolean {
  return [...LOCAL_VERBS, ...OWN_OPTIONS].includes(word ?? "");
}
