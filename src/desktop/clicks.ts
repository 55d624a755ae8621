import { type Child, spawnTied } from "../machine/local/child.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { readLines } from "../rpc/lines.ts";
import { LAUNCH_DEADLINE_MS } from "./launch.ts";

/** Each waiting notifier is a process. Past this limit the oldest notification stays, but its click does nothing. */
const MAX_WAITING = 8;

/** Runs notifiers that wait for a click. Each prints a line when its notification shows, and another on a click. */
export class Clicks {
  private readonly waiting = new Set<Child>();

  /** Returns false if the program is absent or refuses, as notify-send before 0.7.10 does. */
  async show(argv: readonly string[], env: Environment, clicked: () => void): Promise<boolean> {
    if (!Bun.which(argv[0] ?? "", { PATH: env.PATH ?? "" })) return false;
    const child = spawnTied(argv, env, "/");
    this.waiting.add(child);
    void child.exited.then(() => this.waiting.delete(child));
    if (this.waiting.size > MAX_WAITING) void this.waiting.values().next().value?.stop();

    let late = false;
    const timer = setTimeout(() => {
      late = true;
      void child.stop();
    }, LAUNCH_DEADLINE_MS);
    const lines = readLines(child.stdout, 4096);
    const first = await lines.next().finally(() => clearTimeout(timer));
    if (late) throw new OvviError("failed", `the notifier showed nothing within ${LAUNCH_DEADLINE_MS / 1000} s`);
    // An id of 0 is notify-send's way to say that no daemon took it.
    if (first.done || first.value === "0") return first.done === true && (await child.exited) === 0;
    lines.next().then(
      ({ done }) => done || clicked(),
      () => child.stop(),
    );
    return true;
  }
}
