import type { Machine } from "../../machine/machine.ts";
import type { ProviderContext } from "../provider.ts";

const REMEMBERED_NAMES = 256;

/** Each machine's session names, by the socket's real path. A machine outlasts its links, so a redial keeps them. */
const remembered = new WeakMap<Machine, Map<string, string>>();

/** Gives each server of a machine a unique name, and the same name when the server comes back. */
export class SessionNames {
  private readonly earlier: Map<string, string>;

  constructor(private readonly context: Pick<ProviderContext, "machine" | "freeName">) {
    this.earlier = remembered.get(context.machine) ?? new Map();
    remembered.set(context.machine, this.earlier);
  }

  choose(path: string, wanted: string, reserved: readonly string[]): string {
    return this.context.freeName(this.earlier.get(path) ?? wanted, reserved);
  }

  remember(path: string, name: string): void {
    this.earlier.delete(path);
    this.earlier.set(path, name);
    if (this.earlier.size > REMEMBERED_NAMES) this.earlier.delete(this.earlier.keys().next().value ?? "");
  }
}
