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
  // Data that the browser stored under another pairing may be more than the new pairing should see.
  if (held !== "" && held !== bought) clearStorage(held);
}

/** Clears all that this browser stores for the window, except a newer credential that another tab may have stored. */
export function clearStorage(voided: string): void {
  for (const key of Object.keys(localStorage))
    if (key !== KEY || storedCredential() === voided) localStorage.removeItem(key);
  sessionStorage.clear();
}
