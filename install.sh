#!/bin/sh
# Downloads this computer's ovvi from a release folder, checks it against SHA256SUMS, and runs `ovvi install`.
set -eu

# The release workflow fills this in, so that a release's own copy needs no argument.
RELEASE_FOLDER=

USAGE="usage: sh install.sh [<address of a folder with ovvi-<platform> and SHA256SUMS>]"

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

has() {
  command -v "$1" >/dev/null 2>&1
}

find_platform() {
  system=$(uname -s) processor=$(uname -m)
  case "$system $processor" in
    "Linux x86_64" | "Linux amd64") platform=linux-x64 ;;
    "Linux aarch64" | "Linux arm64") platform=linux-arm64 ;;
    "Darwin x86_64") platform=darwin-x64 ;;
    "Darwin arm64") platform=darwin-arm64 ;;
    *) fail "ovvi runs on Linux, WSL and macOS, on x64 and arm64, and this computer is $system $processor" ;;
  esac
  if [ "$system" = Darwin ]; then
    macos=$(sw_vers -productVersion)
    [ "${macos%%.*}" -ge 13 ] || fail "ovvi needs macOS 13 or later, and this is macOS $macos"
    # Under Rosetta, uname names the processor that is emulated.
    if [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" = 1 ]; then platform=darwin-arm64; fi
  elif ldd /bin/sh 2>&1 | grep -q musl; then
    platform=$platform-musl
  fi
}

download() {
  if has curl; then
    curl --fail --silent --show-error --location --connect-timeout 30 --speed-time 60 --output "$work/$1" "$folder/$1"
  elif has wget; then
    wget -q -O "$work/$1" "$folder/$1"
  else
    fail "install curl or wget first"
  fi || fail "cannot download $folder/$1"
}

sha256() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi
}

# Reads SHA256SUMS as ovvi does: a name may follow `*` or `./`, and a sum may be in capitals.
listed_sum() {
  tr -d '\r' <"$work/SHA256SUMS" |
    awk -v name="$1" '{ sub(/^\*?(\.\/)?/, "", $2) } $2 == name { print tolower($1); exit }'
}

suggest_releases_url() {
  config=${XDG_CONFIG_HOME:-$HOME/.config}/ovvi/config.toml
  if grep -qs '^ *releases_url' "$config"; then return; fi
  # With {version} in it, the line stays right after an upgrade.
  version=$(printf '%s\n' "$1" | sed -n '1s/^ovvi //p')
  case $folder in
    http*"$version") address="${folder%"$version"}{version}" ;;
    http*) address=$folder ;;
    *) return ;;
  esac
  printf 'To add machines of other platforms, put this line at the top of %s:\n  releases_url = "%s"\n' "$config" "$address"
}

main() {
  folder=${1:-$RELEASE_FOLDER}
  case $#:$folder in
    1:-h | 1:--help) echo "$USAGE" && return ;;
    [01]:https://?* | [01]:http://?* | [01]:file://?*) folder=${folder%/} ;;
    *) fail "$USAGE" 2 ;;
  esac
  [ -d "${HOME:-}" ] || fail "HOME must name your home folder"
  has sha256sum || has shasum || fail "install sha256sum or shasum first, so that the download can be checked"
  find_platform
  name=ovvi-$platform

  # Not in /tmp, which may not allow programs.
  work=$(mktemp -d "$HOME/.ovvi-install.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  download SHA256SUMS
  wanted=$(listed_sum "$name")
  [ -n "$wanted" ] || fail "$folder/SHA256SUMS does not list $name"
  printf 'Downloading %s\n' "$folder/$name"
  download "$name"
  found=$(sha256 <"$work/$name")
  [ "${found%% *}" = "$wanted" ] || fail "$folder/$name does not match its SHA256SUMS, so it was not installed"

  chmod 755 "$work/$name"
  release=$("$work/$name" --version) || case $platform in
    *-musl) fail "$name does not start on this computer. It needs libstdc++: run \`apk add libstdc++\` and try again" ;;
    *) fail "$name does not start on this computer, so it was not installed" ;;
  esac
  "$work/$name" install
  suggest_releases_url "$release"
  echo "On the computer that you sit at, \`ovvi service install\` keeps the listener running."
}

# Nothing runs until the whole script has arrived, and no program in it can read the rest from a pipe.
main "$@" </dev/null
