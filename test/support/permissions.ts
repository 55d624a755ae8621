import { chmodSync } from "node:fs";
import { type Home, OVVI } from "./home.ts";
import { testWith } from "./needs.ts";

/** Root can write anything, unless it gives up that power. */
const BOUND = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];

/** `test`, for tests that use `ovviAsUser`. */
export const testAsUser = testWith(...BOUND.slice(0, 1));

/** Runs ovvi so that a file's mode binds it. */
export function ovviAsUser(home: Home, ...args: string[]) {
  return home.run([...BOUND, OVVI, ...args]);
}

/** Until the home is disposed of. */
export function makeReadOnly(home: Home, relative: string) {
  chmodSync(home.at(relative), 0o555);
  home.defer(() => chmodSync(home.at(relative), 0o755));
}
