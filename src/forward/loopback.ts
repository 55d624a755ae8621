import type { LoopbackPort } from "../machine/ports.ts";

/** Servers print these hosts to mean "every interface". A browser would take them for its own computer. */
const UNSPECIFIED = ["0.0.0.0", "[::]"];

function effectivePort({ port, protocol }: URL): number {
  return port === "" ? (protocol === "https:" ? 443 : 80) : Number(port);
}

/** Returns the loopback host and port that an address means on the card's machine, if it means any. */
export function loopbackOf(url: URL): LoopbackPort | undefined {
  const [name, port] = [url.hostname, effectivePort(url)];
  if (name === "127.0.0.1") return { host: name, port };
  if (name === "[::1]") return { host: "::1", port };
  return /(^|\.)localhost$/.test(name) || UNSPECIFIED.includes(name) ? { host: "localhost", port } : undefined;
}

export function loadsUnasked(url: URL): boolean {
  return loopbackOf(url) !== undefined && !UNSPECIFIED.includes(url.hostname);
}

/** The address with `localhost` in place of "every interface", which some browsers refuse. */
export function forBrowser(url: URL): URL {
  return UNSPECIFIED.includes(url.hostname) ? Object.assign(new URL(url), { hostname: "localhost" }) : url;
}
