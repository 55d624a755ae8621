import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";

export type Ends = Pick<Socket, "remoteAddress" | "remotePort" | "localAddress" | "localPort">;
type Table = "tcp" | "tcp6";

/** An IPv6 socket that connects to an IPv4 address is listed with this before each address. */
const MAPPED = "0000000000000000FFFF0000";

/** Finds whose program has the other end of a connection within this computer. It works only on Linux. */
export class PeerUsers {
  private readonly nextReads = new Map<Table, Promise<string>>();
  private lastRead: Promise<unknown> = Promise.resolve();

  async find({ remoteAddress, remotePort, localAddress, localPort }: Ends): Promise<number | undefined> {
    if (!remoteAddress || !localAddress) return undefined;
    const [from, to] = [listed(remoteAddress, remotePort), listed(localAddress, localPort)];
    if (remoteAddress.includes(":")) return this.userIn("tcp6", from, to);
    return (await this.userIn("tcp", from, to)) ?? this.userIn("tcp6", MAPPED + from, MAPPED + to);
  }

  private async userIn(table: Table, from: string, to: string): Promise<number | undefined> {
    const rows = await this.read(table);
    const at = rows.indexOf(`: ${from} ${to} `);
    if (at < 0) return undefined;
    const [user, , inode] = rows.slice(at, rows.indexOf("\n", at)).split(/ +/).slice(7);
    // A socket that its program has closed has no inode, and Linux lists it as root's, whoever had it.
    return inode === "0" ? undefined : Number(user);
  }

  /** A read takes milliseconds, so the connections that arrive during one share the next. */
  private read(table: Table): Promise<string> {
    const waiting = this.nextReads.get(table);
    if (waiting) return waiting;
    const read = this.lastRead.then(() => {
      this.nextReads.delete(table);
      return readFile(`/proc/net/${table}`, "latin1").catch(() => "");
    });
    this.nextReads.set(table, read);
    this.lastRead = read.then(() => {});
    return read;
  }
}

/** Linux lists an address in hexadecimal, with each four bytes reversed. */
function listed(address: string, port = 0): string {
  const bytes = address.includes(":") ? ipv6Bytes(address) : Buffer.from(address.split(".").map(Number));
  return `${bytes.swap32().toString("hex")}:${port.toString(16).padStart(4, "0")}`.toUpperCase();
}

function ipv6Bytes(address: string): Buffer {
  const digits = (groups: string): string => groups.replace(/:?(\w+)/g, (_, group: string) => group.padStart(4, "0"));
  const [head = "", tail = ""] = address.replace(/%.*/, "").split("::").map(digits);
  return Buffer.alloc(16, head + tail.padStart(32 - head.length, "0"), "hex");
}
