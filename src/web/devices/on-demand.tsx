import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useToasts } from "../state/parts.ts";

/** Fetches the Devices page when it is opened, since it brings the QR encoder. */
export function DevicesOnDemand(): VNode | null {
  const { attempt } = useToasts();
  const [loaded, setLoaded] = useState<typeof import("./devices.tsx")>();
  useEffect(() => attempt(import("./devices.tsx").then(setLoaded)), []);
  return loaded ? <loaded.DevicesPage /> : null;
}
