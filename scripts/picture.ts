// Takes the README's picture. It needs Chromium, and the real herdr as OVVI_TEST_HERDR.
import { mkdirSync, rmSync } from "node:fs";
import { anchorAt, splitLines } from "../src/comments/anchor.ts";
import { Chromium } from "../test/support/browser.ts";
import { Home, OVVI, ROOT } from "../test/support/home.ts";
import { addHost } from "../test/support/machines.ts";
import { PairedWindow } from "../test/support/paired-window.ts";
import { viaHost } from "../test/support/ssh.ts";
import { until } from "../test/support/wait.ts";
import { MIGRATION_REQUEST, makeShop, RETRY } from "./shop.ts";

await using browser = new Chromium();
await using laptop = new Home();
const devbox = await viaHost(laptop);
// Its path shows in the picture. This fails if the folder exists, so nobody's files are removed.
const shop = "/tmp/shop";
mkdirSync(shop);
laptop.defer(() => rmSync(shop, { recursive: true }));
makeShop(shop);
const herdr = await devbox.herdr();
await laptop.serve();
await addHost(laptop, "devbox", devbox);

await herdr.call("workspace.rename", { workspace_id: "w1", label: "shop" });
await herdr.call("tab.rename", { tab_id: "w1:t1", label: "retries" });
for (const [label, state] of Object.entries({ checkout: "working", migration: "blocked" })) {
  const { root_pane } = await herdr.call("tab.create", { workspace_id: "w1", label, cwd: shop });
  await herdr.call("pane.report_agent", { pane_id: root_pane.pane_id, source: "picture", agent: "claude", state });
}
const type = (line: string): Promise<unknown> => herdr.call("pane.send_text", { pane_id: "w1:p1", text: `${line}\r` });
await type(`cd ${shop}; PATH=~/.cache/ovvi/bin:$PATH; PS1='shop $ '; clear`);
const { api, world } = await PairedWindow.open(laptop);
await type("ovvi review");
const { payload } = await until(() => world.pending.find((item) => item.kind === "review"), "the review");
await devbox.ovvi(["open", "plan.md", "--down"], { ...herdr.inPane(), cwd: shop });
const comment = {
  id: "cap",
  path: `${shop}/src/retry.ts`,
  side: "new",
  anchor: anchorAt(splitLines(RETRY), 12, 12),
  text: "After ten attempts this waits for minutes. Cap it, as the plan says.",
  suggestion: "      const delay = Math.min(backOff(policy, attempt), 30_000);",
} as const;
await api.review.put({ scope: payload.scope, comment });
const permission = { ...MIGRATION_REQUEST, session_id: "migration", cwd: shop };
devbox.spawn([OVVI, "hook", "claude"], { ...herdr.inPane("w1:p3"), cwd: shop, stdin: JSON.stringify(permission) });

const viewport = { width: 1440, height: 880 };
const page = await browser.window(laptop, { viewport, deviceScaleFactor: 1.5, colorScheme: "dark" });
await page.getByText("retries", { exact: true }).first().click();
for (const text of [comment.text, "Add jitter", permission.tool_input.command])
  await page.getByText(text).first().waitFor();
await page.locator('[data-pane="w1:p1"]').click();
// The terminal and the colours of the code come a moment later.
await Bun.sleep(2000);
await page.screenshot({ path: `${ROOT}/docs/window.png` });
