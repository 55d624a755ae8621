import type { Environment } from "../../protocol/paths.ts";

const LOOPBACK_HOST = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const LOOPBACK_NAMES = "localhost,127.0.0.1,::1,[::1]";

/** Returns options for `fetch`, which would otherwise send even a request for this computer to `HTTP_PROXY`. */
export function directIfLoopback(address: string): { proxy?: false } {
  return LOOPBACK_HOST.test(URL.parse(address)?.hostname ?? "") ? { proxy: false } : {};
}

/** Returns variables that keep a child's loopback requests off the proxy. Programs differ in the spelling they read. */
export function noProxyForLoopback(env: Environment): Environment {
  const own = env.no_proxy || env.NO_PROXY;
  // A star means every host only while it stands alone.
  const hosts = own === "*" ? own : [own, LOOPBACK_NAMES].filter(Boolean).join(",");
  return { no_proxy: hosts, NO_PROXY: hosts };
}
