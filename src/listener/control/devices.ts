import type { Devices } from "../../store/devices.ts";
import type { ControlApi } from "./contract.ts";

export type DeviceChanges = ControlApi["devices"];

/** Implements `ovvi device`, in the listener or, when no listener runs, in the verb's own process. */
export function deviceChanges(devices: Devices): DeviceChanges {
  return {
    async rename({ device, name }) {
      const { id } = devices.find(device);
      devices.rename(id, name);
      return devices.find(String(id));
    },
    async revoke({ device }) {
      const found = devices.find(device);
      return { ...found, also_revoked: devices.revoke(found.id) };
    },
  };
}
