const KEY = "ovvi.credential";

function post(path: string, headers: Record<string, string> = {}): Promise<Response> {
  return fetch(path, { method: "POST", headers: { ...headers, Authorization: `Bearer ${storedCredential()}` } });
}

export function storedCredential(): string {
  return localStorage.getItem(KEY) ?? "";
}

export function codeInAddress(): string | undefined {
  return /^#code=(\w+)$/.exec(location.hash)?.[1];
}

/** Trades the code in the address, if there is one. Rejects, and keeps the code, when no listener answers. */
export async function pair(): Promise<"refused" | "limited" | undefined> {
  const code = codeInAddress();
  if (code === undefined) return undefined;
  const response = await post("/pair", { "Ovvi-Code": code });
  if (response.status === 429) return "limited";
  if (response.status >= 500) throw new Error("a proxy answered in place of the listener");
  history.replaceState(null, "", "/");
  if (!response.ok) return "refused";
  const bought = await response.text();
  const held = storedCredential();
  localStorage.setItem(KEY, bought);
  // What the browser kept under another pairing may be more than this one should see.
  if (held !== "" && held !== bought) clearStorage(held);
  return undefined;
}

/** Drops all that this browser keeps for the window, but for a newer credential that another tab may have stored. */
export function clearStorage(voided: string): void {
  for (const key of Object.keys(localStorage))
    if (key !== KEY || storedCredential() === voided) localStorage.removeItem(key);
  sessionStorage.clear();
}

/** Why a socket did not open, which the socket itself does not tell. */
export async function whyRefused(): Promise<"gone" | "unpaired" | "foreign"> {
  if (storedCredential() === "") return "unpaired";
  const response = await post("/check").catch(() => undefined);
  if (!response) return "gone";
  const words = await response.text().catch(() => "");
  if (response.status === 401 && words.includes("ovvi window")) return "unpaired";
  // A proxy or a tunnel answers with a 5xx for a listener that is down.
  return (response.ok && words === "") || response.status >= 500 ? "gone" : "foreign";
}
