import type { WindowOrigin } from "./window-origin.ts";

/** Whether a browser refuses to show a response with these headers in the window. */
export function refusesFraming(headers: Headers, { url }: WindowOrigin): boolean {
  const lists = (headers.get("content-security-policy") ?? "").split(",").flatMap((policy) => {
    const directives = policy.split(";").map((directive) => directive.trim().toLowerCase().split(/\s+/));
    return directives.filter(([name]) => name === "frame-ancestors").slice(0, 1);
  });
  // `frame-ancestors`, where it is present, overrules the older `X-Frame-Options` header.
  if (lists.length === 0) return /\b(deny|sameorigin)\b/i.test(headers.get("x-frame-options") ?? "");
  const hosts = ["*", url.hostname].flatMap((name) => [`${name}:*`, url.host.replace(url.hostname, name)]);
  const addresses = hosts.flatMap((host) => [host, `${url.protocol}//${host}`]);
  const ours = ["*", url.protocol, ...addresses, ...addresses.map((address) => `${address}/`)];
  return !lists.every((sources) => sources.some((source) => ours.includes(source)));
}
