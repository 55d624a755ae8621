const [MIN_WORDS, MAX_WORDS, MAX_LENGTH] = [2, 5, 40];
/** These words tell no task from another. */
const FILLERS = new Set("a an the please can could would you i we to of in on for and that this it is".split(" "));

/** Names a branch from the first words of a prompt, such as `fix-login-redirect`. Paths and addresses are left out. */
export function branchFromPrompt(prompt: string): string {
  const start = prompt.slice(0, 2000).replace(/(^|\s)['"]?(~?\/|\w+:\/\/)\S*/g, " ");
  const plain = start
    .normalize("NFKD")
    .replace(/(?<=[a-z])\p{M}+|['’]/giu, "")
    .normalize("NFC");
  const sentences = plain.split(/[.!?]\s+(?=\p{Lu})|\n\s*\n/u).map(wordsOf);
  // What follows a sentence that names the task is seldom about it, as in "Ask me for a review".
  const words: string[] = [];
  for (const sentence of sentences) if (words.length < MIN_WORDS) words.push(...sentence);
  const name = [...words.slice(0, MAX_WORDS).join("-")];
  const cut =
    name.length > MAX_LENGTH
      ? name
          .slice(0, MAX_LENGTH + 1)
          .join("")
          .replace(/-[^-]*$|.$/u, "")
      : name.join("");
  // git gives these names a meaning of its own.
  return /^(head|main|master|origin|upstream)$/.test(cut) ? `task-${cut}` : cut || "task";
}

function wordsOf(text: string): string[] {
  return (text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((word) => !FILLERS.has(word));
}
