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

/** Whether a listener is there and turns this browser away. */
export async function isRevoked(): Promise<boolean> {
  return (await post("/check").catch(() => undefined))?.status === 401;
}
