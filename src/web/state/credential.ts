const KEY = "ovvi.credential";

function post(path: string, headers: Record<string, string> = {}): Promise<Response> {
  return fetch(path, { method: "POST", headers: { ...headers, Authorization: `Bearer ${storedCredential()}` } });
}

export function storedCredential(): string {
  return localStorage.getItem(KEY) ?? "";
}

/** Trades the code in the address, if there is one. Rejects, and keeps the code, when no listener answers. */
export async function pair(): Promise<"refused" | undefined> {
  const code = /^#code=(\w+)$/.exec(location.hash)?.[1];
  if (code === undefined) return undefined;
  const response = await post("/pair", { "Ovvi-Code": code });
  history.replaceState(null, "", "/");
  if (!response.ok) return "refused";
  localStorage.setItem(KEY, await response.text());
  return undefined;
}

export function forgetCredential(): void {
  localStorage.removeItem(KEY);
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
