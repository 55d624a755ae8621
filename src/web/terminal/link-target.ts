import { parseFileLine } from "../../text/file-line.ts";

export interface LinkTarget {
  /** The address as the browser parses it, which shows a look-alike host in its ASCII form. */
  address: string;
  /** Whether the address names the pane's own machine, and that machine is not the browser's. */
  forwarded: boolean;
  /** Whether the address is a line of a file on the pane's machine, such as `src/app.py:120`. */
  inFile?: boolean;
}

/** Matches a loopback host as `URL` normalises it: 127.1 and 0x7f000001 have become 127.0.0.1 by then. */
const OWN_HOST = /(^|\.)localhost\.?$|^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|\[::ffff:(7f[\da-f]{2}:[\da-f]+|0:0)\])$/;

/** Returns undefined for an unsafe address: any scheme but HTTP(S), or a user name that could pass for the host. */
export function linkTarget(text: string, remote: boolean): LinkTarget | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  return { address: url.href, forwarded: remote && OWN_HOST.test(url.hostname) };
}

/** Works like `linkTarget`, but also accepts a line of a file, which `addressesAt` can find. */
export function plainTarget(text: string, remote: boolean): LinkTarget | undefined {
  const inFile = !text.includes("://") && parseFileLine(text) !== undefined;
  return inFile ? { address: text, forwarded: remote, inFile } : linkTarget(text, remote);
}
