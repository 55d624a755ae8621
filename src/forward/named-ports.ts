import { loopbackOf } from "./loopback.ts";

/** A login's address can hold the address of its next step, which holds the callback's. */
const MAX_DEPTH = 3;

/** The loopback ports that an address names: its own, and those of the addresses in its query. */
export function portsNamedBy(url: URL, depth = 0): number[] {
  const inner = [...url.searchParams.values()]
    .filter((value) => depth < MAX_DEPTH && /^(https?:\/)?\//i.test(value))
    .flatMap((value) => URL.parse(value, url.href) ?? [])
    .flatMap((address) => portsNamedBy(address, depth + 1));
  const own = loopbackOf(url)?.port;
  return [...new Set(own ? [own, ...inner] : inner)];
}
