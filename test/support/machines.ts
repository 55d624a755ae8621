import { expect } from "bun:test";
import { type Home, OVVI } from "./home.ts";
import { until } from "./wait.ts";

export const BIN = ".cache/ovvi/bin";

/** Runs `ovvi machine … --json`. */
export function machine(laptop: Home, ...args: string[]) {
  return laptop.ovvi(["machine", ...args, "--json"]);
}

/** Adds a `--via` host, which must succeed. */
export async function addHost(laptop: Home, name: string, { via }: { via: string }, ...args: string[]) {
  const result = await machine(laptop, "add", name, "--via", via, ...args);
  expect(result).toMatchObject({ code: 0, json: { state: "connected" } });
  return result;
}

export function untilState(laptop: Home, state: string) {
  return until(async () => {
    const { json } = await machine(laptop, "list");
    return json.length > 0 && json.every((entry: { state: string }) => entry.state === state) && json;
  }, `every machine to be ${state}`);
}

/** A tiny stand-in for a binary, which adds `tag` to `~/relays` where it is started as a relay. */
export function wrapper(tag: string) {
  return `#!/bin/sh\n[ "$1" != relay ] || [ "$2" = --describe ] || echo ${tag} >> "$HOME/relays"\nexec ${OVVI} "$@"\n`;
}

export function uploadName(contents: string | Uint8Array) {
  return `ovvi-${Bun.SHA256.hash(contents, "hex")}`;
}
