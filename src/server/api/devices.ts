import * as v from "valibot";
import { type Api, call, NoParams, NoResult, stream, typeOnly } from "../../rpc/contract.ts";
import { checkDeviceName, type Device, type DeviceRecord, SCOPES } from "../../store/devices.ts";
import type { OpenServerContext } from "../context.ts";
import { CODE_LIFETIME_MS } from "../http/pairing.ts";

/** `own` marks the calling device. `dependants` are the ids of the devices that would be revoked with this one. */
export type DeviceView = DeviceRecord & { own: boolean; dependants: number[] };

export interface DeviceInvitation {
  url: string;
  /** Whether the address is at `window.origin`, where another device can reach it. */
  reachable: boolean;
  lifetimeMs: number;
}

export const devicesContract = {
  devices: {
    /** Yields all devices, at once and again after each change. */
    watch: stream(NoParams, typeOnly<DeviceView[]>()),
    invite: call(v.object({ name: v.string(), scope: v.picklist(SCOPES) }), typeOnly<DeviceInvitation>()),
    rename: call(v.object({ id: v.number(), name: v.string() }), NoResult),
    /** Returns the other devices that were revoked with this one. */
    revoke: call(v.object({ id: v.number() }), typeOnly<DeviceRecord[]>()),
  },
};

export function devicesApi(context: OpenServerContext, asker: Device): Api<typeof devicesContract> {
  const { devices } = context.store;
  return {
    devices: {
      async *watch(_params, signal) {
        for await (const _ of devices.changes.follow(signal))
          yield devices.all().map((device) => ({
            ...device,
            own: device.id === asker.id,
            dependants: devices.pairedThrough(device.id).map(({ id }) => id),
          }));
      },
      async invite({ name, scope }) {
        const code = context.pairing.issue({ name: checkDeviceName(name), scope }, asker.id);
        const { origin } = context.config().window;
        const url = `${new URL(origin ?? context.origin.url).origin}/#code=${code}`;
        return { url, reachable: origin !== undefined, lifetimeMs: CODE_LIFETIME_MS };
      },
      rename: async ({ id, name }) => devices.rename(id, name),
      revoke: async ({ id }) => devices.revoke(id),
    },
  };
}
