import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { DeviceView } from "../../server/api/devices.ts";
import { useLink } from "../state/parts.ts";
import { Drawer } from "../ui/drawer.tsx";
import { DeviceRow } from "./device-row.tsx";
import { PairDevice } from "./pair-device.tsx";
import "./devices.css";

export function DevicesPage(): VNode {
  const link = useLink();
  const [devices, setDevices] = useState<DeviceView[]>([]);
  useEffect(
    () =>
      link.whileOpen(async (signal) => {
        for await (const all of link.stream("devices.watch", {}, signal)) setDevices(all);
      }),
    [link],
  );
  return (
    <Drawer title="Devices" closeLabel="Close the Devices page">
      <div class="devices">
        <ul aria-label="Paired devices">
          {devices.map((device) => (
            <DeviceRow key={device.id} device={device} devices={devices} />
          ))}
        </ul>
        <PairDevice devices={devices} />
      </div>
    </Drawer>
  );
}
