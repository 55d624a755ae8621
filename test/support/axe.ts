import { expect } from "bun:test";
import axe from "axe-core";
import type { Page } from "playwright-core";

/** Checks the page as it is now with axe-core, which must find nothing serious or critical. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  // A button is dim until its item has stood still for a moment.
  await page.locator('.pending-item[aria-disabled="true"]').first().waitFor({ state: "detached" });
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ iframes: false, resultTypes: ["violations"] })',
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id} ${node.target}: ${node.failureSummary}`)),
  ).toEqual([]);
}
