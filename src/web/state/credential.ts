const KEY = "ovvi.credential";

export function storedCredential(): string {
  return localStorage.getItem(KEY) ?? "";
}

export function codeInAddress(): string | undefined {
  return /^#code=(\w+)$/.exec(location.hash)?.[1];
}

export function storeCredential(bought: string): void {
  const held = storedCredential();
  localStorage.setItem(KEY, bought);
  // What the browser kept under another pairing may be more than this one should see.
  if (held !== "" && held !== bought) clearStorage(held);
}

/** Drops all that this browser keeps for the window, but for a newer credential that another tab may have stored. */
export function clearStorage(voided: string): void {
  for (const key of Object.keys(localStorage))
    if (key !== KEY || storedCredential() === voided) localStorage.removeItem(key);
  sessionStorage.clear();
}
