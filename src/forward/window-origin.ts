/** Where the window is. Every address, check and policy that names the window is made from this. */
export interface WindowOrigin {
  /** The origin that a browser knows the window by. */
  url: URL;
  /** The port that is open on loopback. */
  port: number;
}

export const LOOPBACK_ADDRESS = "127.0.0.1";

export function loopbackOrigin(port: number): WindowOrigin {
  return { url: new URL(`http://${LOOPBACK_ADDRESS}:${port}`), port };
}

/** Whether this is `window.origin`. A browser there is assumed to be on another device, with its own localhost. */
export function isElsewhere({ url }: WindowOrigin): boolean {
  return url.protocol === "https:";
}

/** Returns the host of the named forward, which shares the window's port. */
export function forwardHost({ port }: WindowOrigin, name: string): string {
  return `${name}.localhost:${port}`;
}
