#!/bin/sh
# ovvi-cli 1.2
# A client that knows protocol 1 and nothing more: no ring file, no presence, no desk. It has no `status`.

box=$HOME/.cache/ovvi/rpc
pane=${HERDR_PANE_ID-}
timeout=10
json=

# fail <exit code> <error code> <message, which needs no JSON escape>
fail() {
  [ -z "$json" ] || printf '{"error":{"code":"%s","message":"%s"}}\n' "$2" "$3"
  printf 'ovvi: %s\n' "$3" >&2
  exit "$1"
}

# within <seconds> <test…> counts whole seconds of the clock, so it may give up one early.
within() {
  deadline=$(($(date +%s) + $1))
  shift
  until "$@"; do
    [ "$(date +%s)" -lt "$deadline" ] || return 1
    sleep 0.05
  done
}

for word; do
  case $word in
    --) break ;;
    --json) json=1 ;;
  esac
done

early_json=
while [ $# -gt 0 ]; do
  case $1 in
    --json) early_json=--json ;;
    --pane)
      [ -n "${2-}" ] || fail 2 usage "--pane needs a pane"
      pane=$2
      shift
      ;;
    --timeout)
      case ${2-} in "" | *[!0-9]* | 0?*) fail 2 usage "--timeout needs a whole number of seconds" ;; esac
      timeout=$2
      shift
      ;;
    *) break ;;
  esac
  shift
done
[ $# -gt 0 ] || set -- help
command=$1
shift
set -- "$command" $early_json "$@"

[ -n "$pane" ] || fail 5 no_herdr "not in a herdr pane; pass --pane"
if [ -r /proc/sys/kernel/random/uuid ]; then
  read -r id </proc/sys/kernel/random/uuid
else
  id=$(uuidgen | tr A-F a-f)
fi
[ -n "$id" ] || fail 5 no_herdr "cannot make a request id"

letter=$box/$id
trap 'rm -f "$letter".*' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

umask 077
{
  { [ -d "$box" ] || mkdir -p "$box"; } &&
    { [ "$command" != copy ] || cat >"$letter.in"; } &&
    printf '%s\0' ovvi-req 1 "$PWD" "$@" >"$letter.tmp" &&
    mv "$letter.tmp" "$letter.req"
} || fail 5 no_herdr "cannot write the mailbox"

"${HERDR_BIN_PATH:-herdr}" pane report-metadata "$pane" --source ovvi-cli --token "ovvi-req=$id" --ttl-ms 3000 \
  >/dev/null 2>&1 || fail 5 no_herdr "herdr refused the ring; pass --pane"

if ! within 3 [ ! -e "$letter.req" ] && mv "$letter.req" "$letter.dead" 2>/dev/null; then
  fail 3 no_ovvi "no ovvi took the request"
fi
within "$timeout" [ -e "$letter.exit" ] || fail 4 timeout "no answer in time"

cat "$letter.out"
{
  read -r code
  cat >&2
} <"$letter.exit"
exit "$code"
