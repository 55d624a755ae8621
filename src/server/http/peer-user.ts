import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";
import { LOOPBACK_ADDRESS } from "../../forward/window-origin.ts";

/** Only established sockets count, because Linux lists a closed socket as root's, whoever had it. */
const ESTABLISHED = "01";
/** 127.0.0.1 as Linux lists it, for a socket of each family. */
const TABLES = { tcp: "0100007F", tcp6: "0000000000000000FFFF00000100007F" };

type Ends = Pick<Socket, "remoteAddress" | "remotePort" | "localPort">;

/** Returns the id of the user whose program has the other end of a loopback connection. It works only on Linux. */
export async function peerUser({ remoteAddress, remotePort = 0, localPort = 0 }: Ends): Promise<number | undefined> {
  if (remoteAddress !== LOOPBACK_ADDRESS) return undefined;
  for (const [table, address] of Object.entries(TABLES)) {
    const end = (port: number): string => `${address}:${port.toString(16).toUpperCase().padStart(4, "0")}`;
    const rows = (await readFile(`/proc/net/${table}`, "utf8").catch(() => "")).split("\n");
    const row = rows.find((each) => each.includes(`: ${end(remotePort)} ${end(localPort)} ${ESTABLISHED} `));
    if (row) return Number(row.trim().split(/\s+/)[7]);
  }
  return undefined;
}
