/** Waits until `condition` gives something truthy, and gives that. A throw counts as not yet. */
export async function until<Value>(
  condition: () => Value | Promise<Value>,
  what = String(condition),
  ms = 15_000,
): Promise<NonNullable<Value>> {
  const deadline = performance.now() + ms;
  for (let rest = 2; ; rest = Math.min(rest * 2, 50)) {
    let fault = "";
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      fault = `: ${error}`;
    }
    if (performance.now() > deadline) throw new Error(`gave up waiting for ${what}${fault}`);
    await Bun.sleep(rest);
  }
}
