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

/** Whether it is `window.origin`. A browser there is taken to be on another device, with a localhost of its own. */
export function isElsewhere({ url }: WindowOrigin): boolean {
  return url.protocol === "https:";
}

/** The host of the forward with that name, which shares the window's port. */
export function forwardHost({ port }: WindowOrigin, name: string): string {
  return `${name}.localhost:${port}`;
}
