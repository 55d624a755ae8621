import { bellProgram, messagesFolder } from "../../protocol/paths.ts";
import { shellWord } from "../../protocol/text.ts";
import { replaceFile } from "./replace.ts";

/**
 * Writes the program that an agent's mod or extension keeps running. It is a shell script because each agent has one,
 * and a shell that waits on a FIFO needs little memory. `sleep` holds the FIFO open, so the read ends when `sleep` does,
 * and the script then looks whether its agent is still there.
 */
export function writeBell(home: string): void {
  const script = `#!/bin/sh
# Prints a line whenever a message from the person waits for the agent that started it.
folder=${shellWord(messagesFolder(home))}
bell=$folder/$PPID.$$.bell
trap 'kill $! 2>/dev/null; rm -f "$bell"; exit' HUP INT PIPE TERM
umask 077
mkdir -p "$folder" && mkfifo "$bell" || exit
exec 4<>"$bell" 3<"$bell"
set -- "$folder"/*.waiting
[ -e "$1" ] && echo
while kill -0 $PPID 2>/dev/null && [ -p "$bell" ]; do
  exec 4>"$bell"
  sleep 5 >/dev/null 2>&1 3<&- &
  exec 4>&-
  while read -r _ <&3; do echo; done
  wait
done
rm -f "$bell"
`;
  replaceFile(bellProgram(home), script, 0o755);
}
