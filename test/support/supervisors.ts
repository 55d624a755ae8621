import type { Home } from "./home.ts";
import { isAlive } from "./process.ts";
import { until } from "./wait.ts";

const PRELUDE = `echo "$*" >> "$HOME/asked"
pid=$(cat "$HOME/pid" 2>/dev/null)
run() { OVVI_SERVICE=$1 "$HOME/.local/bin/ovvi" serve --desk >> "$HOME/service.log" 2>&1 & echo $! > "$HOME/pid"; }
end() { kill "$pid"; rm "$HOME/pid"; }`;

/** The pid of the listener that a stand-in runs, or 0. */
export const servicePid = (home: Home) => Number(home.read("pid"));

function standIn(home: Home, name: string, cases: string) {
  home.program(name, `${PRELUDE}\ncase "$*" in\n${cases}\n*) echo "unknown: $*" >&2; exit 64 ;;\nesac`);
  home.defer(async () => {
    const pid = servicePid(home);
    if (!pid) return;
    process.kill(pid);
    await until(() => !isAlive(pid));
  });
}

/** Its calls go to `~/asked`, and its variables come from `~/variables`. */
export function fakeSystemctl(home: Home) {
  home.write("variables", "");
  standIn(
    home,
    "systemctl",
    `"--user show-environment") cat "$HOME/variables" ;;
"--user show --property=MainPID --value ovvi.service") echo "\${pid:-0}" ;;
"--user enable /"*) test -f "$3" ;;
"--user disable ovvi.service" | "--user daemon-reload") ;;
"--user start ovvi.service") run systemd ;;
"--user stop ovvi.service") [ -n "$pid" ] || exit 5; end ;;`,
  );
}

/** Like the real one, it refuses the first bootstrap after a bootout. Its one variable comes from `~/agent`. */
export function fakeLaunchctl(home: Home) {
  const domain = `gui/${process.getuid?.()}`;
  home.write("agent", "");
  standIn(
    home,
    "launchctl",
    `"getenv SSH_AUTH_SOCK") cat "$HOME/agent" ;;
"print ${domain}" | "enable ${domain}/ovvi.listener") ;;
"print ${domain}/ovvi.listener") [ -n "$pid" ] || exit 113; printf '{\\n\\tstate = running\\n\\tpid = %s\\n}\\n' "$pid" ;;
"bootout ${domain}/ovvi.listener") [ -n "$pid" ] || exit 3; end; : > "$HOME/draining" ;;
"bootstrap ${domain} /"*)
  if rm "$HOME/draining" 2>/dev/null; then echo "Bootstrap failed: 5: Input/output error" >&2; exit 5; fi
  test -f "$3" && run launchd ;;`,
  );
}
