import { testIf } from "./needs.ts";

const starts =
  Bun.which("bwrap") !== null && Bun.spawnSync(["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "true"]).success;

/** `test`, where the system lets bubblewrap make a mount namespace. Many containers do not. */
export const testInBubblewrap = testIf(starts, "a bubblewrap that starts");

/** The start of a command line that sees every file read-only, but for what `mounts` adds. */
export function readOnlyBut(...mounts: string[]) {
  return ["bwrap", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", ...mounts];
}

/** The start of a command line that has a loopback of its own. */
export const OWN_NETWORK = "bwrap --dev-bind / / --unshare-net --unshare-pid --proc /proc --die-with-parent";
export const isolates = starts && Bun.spawnSync([...OWN_NETWORK.split(" "), "true"]).success;
