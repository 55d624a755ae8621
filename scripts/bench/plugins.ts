import { appendFileSync } from "node:fs";
import { Chromium } from "../../test/support/browser.ts";
import { Home, OVVI } from "../../test/support/home.ts";
import type { Report } from "./report.ts";
import { program, race } from "./timing.ts";

export async function plugins(report: Report): Promise<void> {
  await using browser = new Chromium();
  await using home = new Home();
  await home.serve();
  const page = await browser.window(home);
  const frame = page.frameLocator("iframe");
  const ovvi = (...args: string[]): number | Promise<number> => program(home, [OVVI, ...args])();
  const untilShown = async (text: string, act: () => Promise<unknown>): Promise<number> => {
    const start = performance.now();
    await act();
    // The card's frame is replaced meanwhile, so no script in it can watch.
    // Playwright's own waiting looks too seldom to time anything.
    while (
      !(await frame
        .getByText(text, { exact: true })
        .isVisible()
        .catch(() => false))
    )
      await Bun.sleep(5);
    return performance.now() - start;
  };

  home.write("project/marker", "");
  const made = await untilShown("marker", async () => [
    await ovvi("plugins", "new", "list"),
    await ovvi("open", "list", "project"),
  ]);
  report.atMost("plugins new, to a showing card", made, 2000, " ms");

  let edits = 0;
  function reload(): Promise<number> {
    const line = `document.body.appendChild(document.createElement("p")).textContent = "edit ${++edits}";\n`;
    appendFileSync(home.at(".config/ovvi/plugins/list/src/index.ts"), line);
    return untilShown(`edit ${edits}`, async () => ovvi("plugins", "reload", "list"));
  }
  report.atMost(
    "plugins reload, to the new build showing, median",
    (await race({ reload }, 10)).reload.median,
    500,
    " ms",
  );
}
