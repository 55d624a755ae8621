import { readFile } from "node:fs/promises";
import { type Ends, PeerUsers } from "./peer-user.ts";

/** Linux keeps the ids below this for root and its services. */
const FIRST_PERSON = 1000;
/** systemd lends these ids to services, and `nobody` is among them. */
const LENT = { first: 61_184, last: 65_535 };

/**
 * Tells the connections that are known to be another person's. A proxy, a container on this computer's network and
 * WSL's relay work for the listener's user under other ids, so an id counts only if it belongs to someone's account.
 */
export class OtherPeople {
  private readonly peers = new PeerUsers();
  private readonly owners = new Map<number, Promise<number | undefined>>();

  constructor(
    private readonly user = process.getuid?.(),
    private readonly findOwner = ownerOf,
  ) {}

  async made(connection: Ends): Promise<boolean> {
    const id = await this.peers.find(connection);
    if (id === undefined || !this.mayBeAnothers(id)) return false;
    if (!this.owners.has(id)) this.owners.set(id, this.findOwner(id));
    const owner = await this.owners.get(id)?.catch(() => {
      this.owners.delete(id);
      return id;
    });
    return owner !== undefined && this.mayBeAnothers(owner);
  }

  private mayBeAnothers(id: number): boolean {
    return id !== this.user && id >= FIRST_PERSON && (id < LENT.first || id > LENT.last);
  }
}

/** Returns the account that has the id, either as its own or for its rootless containers. */
export async function ownerOf(id: number): Promise<number | undefined> {
  const ranges = (await readFile("/etc/subuid", "utf8").catch(() => "")).split("\n").map((line) => line.split(":"));
  const range = ranges.find(([, first, count]) => id >= Number(first) && id < Number(first) + Number(count));
  // `getent` also knows the accounts of a directory such as LDAP.
  const lookUp = Bun.spawn(["getent", "passwd", range?.[0] ?? String(id)], { stderr: "ignore" });
  const owner = (await new Response(lookUp.stdout).text()).split(":")[2];
  return owner === undefined ? undefined : Number(owner);
}
