import type { Page } from "playwright-core";

const DEADLINE_MS = 60_000;

/** In the page: resolves to the time, since 1970, at which the first frame where `condition` holds has been drawn. */
export function drawn(condition: string): string {
  return `new Promise((resolve, reject) => {
    const deadline = Date.now() + ${DEADLINE_MS};
    const look = () => {
      if (${condition}) setTimeout(() => resolve(Date.now()));
      else if (Date.now() > deadline) reject(new Error(${JSON.stringify(`never painted: ${condition}`)}));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  })`;
}

/** Starts the promise `watch` in the page, then `action`. Gives when the action began and what the page saw. */
export async function watching<Seen>(
  page: Page,
  watch: string,
  action: () => unknown,
): Promise<{ start: number; seen: Seen }> {
  await page.evaluate(`void (globalThis.watch = ${watch})`);
  const start = Date.now();
  await action();
  return { start, seen: await page.evaluate<Seen>("globalThis.watch") };
}

/** From the start of `action` until a frame where `condition` holds has been drawn. */
export async function untilPainted(page: Page, condition: string, action: () => unknown): Promise<number> {
  const { start, seen } = await watching<number>(page, drawn(condition), action);
  return seen - start;
}
