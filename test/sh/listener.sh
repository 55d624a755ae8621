#!/bin/sh
# A listener that knows protocol 1 and nothing more: it takes a request only once a herdr pane carries its token.
#   copy   writes its input to ~/clipboard
#   echo   prints the request's fields, one a line
#   stall  is taken and never answered

box=$HOME/.cache/ovvi/rpc
umask 077
mkdir -p "$box" && cd "$box" || exit 1

rung_ids() {
  "${HERDR_BIN_PATH:-herdr}" pane list | tr '{,' '\n\n' |
    sed -nE 's/^"ovvi-req":"([0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12})".*/\1/p'
}

fields() {
  head -c 65537 "$id.run" | tr '\0' '\n'
}

# answer <exit code> <standard output> <standard error>
answer() {
  printf %s "$2" >"$id.out.tmp" && mv "$id.out.tmp" "$id.out"
  printf '%s\n%s' "$1" "$3" >"$id.exit.tmp" && mv "$id.exit.tmp" "$id.exit"
  rm -f "$id.run" "$id.in"
}

# refuse <error code> <message, which needs no JSON escape>
refuse() {
  error=
  if fields | grep -qx -- --json; then error="{\"error\":{\"code\":\"$1\",\"message\":\"$2\"}}$newline"; fi
  answer 2 "$error" "ovvi: $2$newline"
}

perform() {
  case $(fields | sed -n '1p;2p;4p' | tr '\n' ' ') in
    "ovvi-req 1 copy ") cat "$id.in" >"$HOME/clipboard" && answer 0 "" "" ;;
    "ovvi-req 1 echo ") answer 0 "$(fields)$newline" "" ;;
    "ovvi-req 1 stall ") ;;
    "ovvi-req 1 "*) refuse unknown_command "no such command" ;;
    "ovvi-req "*) refuse protocol "only protocol 1 is spoken here" ;;
    *) refuse usage "not a request" ;;
  esac
}

newline='
'
trap 'exit 0' INT TERM
echo listening
# sh cannot hold herdr's event stream, so it reads the panes whenever a request waits.
while sleep 0.02; do
  set -- *.req
  [ -e "$1" ] || continue
  for id in $(rung_ids); do
    mv -- "$id.req" "$id.run" 2>/dev/null && perform
  done
done
