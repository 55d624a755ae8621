import { expect } from "bun:test";
import { expectAccessible } from "../support/axe.ts";
import { Chromium, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";

const browser = Chromium.forFile();

testWithChromium("an empty window sets an agent up on a click, and only with the changes that it showed", async () => {
  await using home = await Home.serving();
  home.program("codex", "");
  // The page is tall, because a consent ignores a click just after a scroll.
  const page = await browser.window(home, { unused: true, viewport: { width: 1280, height: 1600 } });
  await page.getByRole("button", { name: /^Set up: codex on/ }).press("Enter");
  const row = page.getByRole("listitem").filter({ has: page.getByText("codex", { exact: true }) });
  await row.getByText('exec ~/.cache/ovvi/bin/ovvi hook codex"').first().waitFor();

  const write = row.getByRole("button", { name: "Write these changes" });
  home.write(".codex/config.toml", 'token = "secret"\n');
  await write.click();
  await row.getByRole("alert").getByText("changed after the preview, so nothing was written").waitFor();
  expect(home.list(".codex")).toEqual(["config.toml"]);
  expect(await row.innerText()).not.toContain("secret");

  await write.click({ trial: true });
  await expectAccessible(page);
  await write.dblclick();
  expect(await row.getByRole("list", { name: "What is left to do" }).innerText()).toMatch(/Restart codex.*\/hooks/s);
  expect(await row.getByRole("button").count()).toBe(0);
  expect((await home.ovvi(["setup", "codex"])).stdout).toBe("codex is already set up.\n");

  // The person comes back from a terminal.
  await home.ovvi(["setup", "codex", "--remove"]);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await row.getByText("Not set up").waitFor();
});
