import { OvviError } from "../protocol/errors.ts";

/** A command or a verb. */
interface Entry {
  name: string;
  usage: string;
}

/** By the first word, what may follow it: its options, and the words of which one must be chosen. */
type Followers = [first: string, words: string][];

const SCRIPTS: Record<string, (followers: Followers, firsts: string) => string> = {
  bash: (followers, firsts) => `_ovvi() {
  local words
  if [ "$COMP_CWORD" = 1 ]; then words='${firsts}'; else
    case \${COMP_WORDS[1]} in
${followers.map(([first, words]) => `      ${first}) words='${words}' ;;`).join("\n")}
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
  # Options must not hide the files.
  [[ \${COMP_WORDS[COMP_CWORD]} || \${COMPREPLY[0]} != -* ]] || COMPREPLY=()
}
complete -o default -F _ovvi ovvi
`,
  zsh: (followers, firsts) => `_ovvi() {
  if (( CURRENT == 2 )); then compadd -- ${firsts}; return; fi
  case $words[2] in
${followers.map(([first, words]) => `    ${first}) compadd -- ${words} ;;`).join("\n")}
  esac
  _files
}
compdef _ovvi ovvi
`,
  fish: (followers, firsts) => `complete -c ovvi -n __fish_use_subcommand -f -a '${firsts}'
${followers.map(([first, words]) => `complete -c ovvi -n 'contains -- ${first} (commandline -opc)[2]' -a '${words}'`).join("\n")}
`,
};

export function completionScript(shell: string, entries: readonly Entry[]): string {
  const script = Object.hasOwn(SCRIPTS, shell) ? SCRIPTS[shell] : undefined;
  if (!script) throw new OvviError("usage", "completion takes bash, zsh or fish");
  const groups = Map.groupBy(entries, ({ name }) => name.split(" ")[0] ?? name);
  const followers: Followers = [...groups].map(([first, own]) => [
    first,
    [...new Set(own.flatMap(wordsAfter)), "--help"].join(" "),
  ]);
  return script(followers, [...groups.keys()].join(" "));
}

function wordsAfter({ name, usage }: Entry): string[] {
  const choices = usage.match(/\w+(?:\|\w+)+/g)?.flatMap((words) => words.split("|")) ?? [];
  return [...name.split(" ").slice(1), ...choices, ...(usage.match(/--[\w-]+/g) ?? [])];
}
