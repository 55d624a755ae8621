import { print, STDOUT } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import { type DeviceChanges, deviceChanges } from "../listener/control/devices.ts";
import { connectControl } from "../listener/control/socket.ts";
import { jsonLine } from "../protocol/answer.ts";
import type { Environment } from "../protocol/paths.ts";
import { columns } from "../protocol/text.ts";
import { Store } from "../store/store.ts";
import { localTime } from "../text/local-time.ts";
import { remainingAccess } from "../text/remaining-access.ts";
import { pointToListener } from "./elsewhere.ts";
import { defineGroup, defineVerb, JSON_FLAG } from "./verb.ts";

const DEVICE = { type: "positional", required: true, description: "Its name or id" } as const;

/** A running listener makes the change itself, because it has the sockets to close. */
async function change<Result>(
  verb: string,
  env: Environment,
  job: (changes: DeviceChanges) => Promise<Result>,
): Promise<Result> {
  pointToListener(verb, env);
  const control = await connectControl(stateFolder(env));
  return job(control?.devices ?? deviceChanges(Store.open(stateFolder(env)).devices));
}

const list = defineVerb({
  name: "device list",
  summary: "List the paired browsers, with their scope and last use",
  args: { json: JSON_FLAG },
  async run({ json }, env) {
    pointToListener("device list", env);
    const devices = Store.open(stateFolder(env)).devices.all();
    const when = (time: string | null): string => (time ? localTime(time).slice(0, -3) : "unknown");
    const rows = devices.map((each) => [`${each.id}`, each.name, each.scope, when(each.paired), when(each.last_used)]);
    if (json) print(STDOUT, jsonLine(devices));
    else if (rows.length > 0) print(STDOUT, columns([["ID", "NAME", "SCOPE", "PAIRED", "LAST USED"], ...rows]));
    else
      print(STDOUT, "No devices yet: `ovvi window` pairs this browser, and `ovvi window --device <name>` a phone.\n");
    return 0;
  },
});

const rename = defineVerb({
  name: "device rename",
  summary: "Change a device's name",
  args: { device: DEVICE, name: { type: "positional", required: true, description: "Its new name" }, json: JSON_FLAG },
  async run({ device, name, json }, env) {
    const renamed = await change("device rename", env, (changes) => changes.rename({ device, name }));
    print(STDOUT, json ? jsonLine(renamed) : `Device ${renamed.id} is now ${renamed.name}.\n`);
    return 0;
  },
});

const revoke = defineVerb({
  name: "device revoke",
  summary: "Unpair a device and those that it paired, and clear their pages",
  args: { device: DEVICE, json: JSON_FLAG },
  async run({ device, json }, env) {
    const revoked = await change("device revoke", env, (changes) => changes.revoke({ device }));
    const others = revoked.also_revoked.map(
      ({ id, name }) => `${name} (device ${id}) is revoked too, because it was paired through ${revoked.name}.\n`,
    );
    const left = Store.open(stateFolder(env))
      .devices.all()
      .map(({ id, name }) => `${name} (device ${id})`);
    const text = `${revoked.name} is revoked.\n${others.join("")}${remainingAccess(left).join("\n")}\n`;
    print(STDOUT, json ? jsonLine(revoked) : text);
    return 0;
  },
});

export const device = defineGroup("device", "Manage the paired browsers and phones", [list, rename, revoke]);
