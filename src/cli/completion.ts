import { OvviError } from "../protocol/errors.ts";

/** A command or a verb. */
interface Completable {
  name: string;
  usage: string;
}

/** Pairs of a first word and the options and choices that may follow it. */
type Followers = [first: string, words: string][];

/** Each script skips the client's own options to find the command. */
const SCRIPTS: Record<string, (followers: Followers, firsts: string) => string> = {
  bash: (followers, firsts) => `_ovvi() {
  local words at=1
  while [[ $at -lt $COMP_CWORD && \${COMP_WORDS[at]} == -* ]]; do
    case \${COMP_WORDS[at]} in --pane|--timeout) at=$((at + 2)) ;; *) at=$((at + 1)) ;; esac
  done
  if [ "$COMP_CWORD" = "$at" ]; then words='${firsts}'; else
    case \${COMP_WORDS[at]} in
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
  local at=2
  while (( at < CURRENT )) && [[ $words[at] == -* ]]; do
    case $words[at] in --pane|--timeout) (( at += 2 )) ;; *) (( at += 1 )) ;; esac
  done
  if (( CURRENT == at )); then compadd -- ${firsts}; return; fi
  case $words[at] in
${followers.map(([first, words]) => `    ${first}) compadd -- ${words} ;;`).join("\n")}
  esac
  _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
compdef _ovvi ovvi
`,
  fish: (followers, firsts) => `function __ovvi_command_is
  set -l words (commandline -opc)[2..]
  while string match -q -- '-*' "$words[1]"
    contains -- $words[1] --pane --timeout; and set -e words[1]
    set -e words[1]
  end
  test "$words[1]" = "$argv[1]"
end
complete -c ovvi -n __ovvi_command_is -f -a '${firsts}'
${followers.map(([first, words]) => `complete -c ovvi -n '__ovvi_command_is ${first}' -a '${words}'`).join("\n")}
`,
};
const CLIENT_OPTIONS = ["--pane", "--timeout", "--detach", "--help", "--version"];

export function completionScript(shell: string, entries: readonly Completable[]): string {
  const script = Object.hasOwn(SCRIPTS, shell) ? SCRIPTS[shell] : undefined;
  if (!script) throw new OvviError("usage", "completion takes bash, zsh or fish");
  const groups = Map.groupBy(entries, ({ name }) => name.split(" ")[0] ?? name);
  const firsts = [...groups.keys()];
  const followers: Followers = [...groups].map(([first, own]) => [
    first,
    [...new Set(first === "help" ? firsts : own.flatMap(wordsAfter)), "--help"].join(" "),
  ]);
  return script(followers, [...firsts, ...CLIENT_OPTIONS].join(" "));
}

function wordsAfter({ name, usage }: Completable): string[] {
  const choices = usage.match(/\w+(?:\|\w+)+/g)?.flatMap((words) => words.split("|")) ?? [];
  return [...name.split(" ").slice(1), ...choices, ...(usage.match(/--[\w-]+/g) ?? [])];
}
