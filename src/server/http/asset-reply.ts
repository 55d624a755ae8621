import type { IncomingMessage } from "node:http";
import type { Assets } from "./assets.ts";

const YEAR = "max-age=31536000";

/** This script answers a cached page that asks for an old build's script. Its check prevents a loop of reloads. */
const RELOAD = `if (performance.getEntriesByType("navigation")[0]?.type !== "reload" && !document.querySelector("#app > *")) location.reload();
throw new Error("ovvi has been upgraded; reload the page");
`;

export interface AssetReply {
  headers: Record<string, string>;
  body: Uint8Array | string;
}

/**
 * With `elsewhere`, the browser may cache the page itself too. Its socket needs a connection of its own, so asking for
 * the page first would nearly double the round trips before an item shows.
 */
export async function assetReply(
  assets: Assets,
  request: IncomingMessage,
  elsewhere: boolean,
): Promise<AssetReply | undefined> {
  const { method, url = "", headers } = request;
  if (method !== "GET") return undefined;
  const asset = await assets.get(url, headers["accept-encoding"]);
  if (!asset) {
    if (!elsewhere || !/^\/chunk-\w+\.js$/.test(url)) return undefined;
    return { headers: { "Content-Type": "text/javascript", "Cache-Control": "no-store" }, body: RELOAD };
  }
  const hashed = /-[a-z0-9]{8}\.\w+$/.test(url);
  return {
    headers: {
      "Content-Type": asset.type,
      "Cache-Control": hashed ? `${YEAR}, immutable` : url === "/" && elsewhere ? `private, ${YEAR}` : "no-store",
      Vary: "Accept-Encoding",
      ...(asset.encoding && { "Content-Encoding": asset.encoding }),
    },
    body: asset.bytes,
  };
}
