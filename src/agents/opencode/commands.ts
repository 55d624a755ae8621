// OpenCode runs its own commands only from its menu, where Enter takes the first row, however loosely that matches.

/** The menu shows only a command's main name. */
const MAIN_NAMES: Record<string, string> = {
  "/clear": "/new",
  "/continue": "/sessions",
  "/mo": "/models",
  "/orgs": "/org",
  "/q": "/exit",
  "/quit": "/exit",
  "/resume": "/sessions",
  "/summarize": "/compact",
  "/switch-org": "/org",
  "/toggle-thinking": "/thinking",
  "/toggle-timestamps": "/timestamps",
};

/** Whether the menu, whose rows are read as part of the input box, has this very command first. */
export function beginsWithRowOf(box: string, word: string): boolean {
  const first = /^\S+(?=\s)/.exec(box)?.[0];
  return first === (MAIN_NAMES[word] ?? word) || first === word;
}
