import { expect } from "bun:test";
import { Chromium, hasChromium } from "../support/browser.ts";
import { startCaddy } from "../support/caddy.ts";
import { OVVI } from "../support/home.ts";
import { Laptop } from "../support/laptop.ts";
import { testIf } from "../support/needs.ts";
import { invite, PairedWindow } from "../support/paired-window.ts";
import { pushServer } from "../support/push-server.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const test = testIf(hasChromium && Bun.which("caddy") !== null, "chromium and caddy");
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, ignoreHTTPSErrors: true };

test("while the laptop sleeps, a push leads to the question and a tap answers it; nothing shows twice on waking", async () => {
  await using laptop = new Laptop();
  const phone = pushServer(laptop);
  const box = await viaHost(laptop);
  const [caddy, page] = await Promise.all([startCaddy(box), browser.page(box, PHONE), laptop.listen()]);
  laptop.fileDesktop(phone.setting);
  box.config(`name = "devbox"\n${phone.setting}${caddy.settings}`);
  await laptop.add("box", box.via);
  await box.serve();
  await page.goto(`${caddy.origin}/#code=${(await invite(box, { device: "phone" })).code}`);
  await page.locator(".app").waitFor();
  await page.goto("about:blank");

  const wake = () => process.kill(laptop.listener.pid, "SIGCONT");
  process.kill(laptop.listener.pid, "SIGSTOP");
  using _ = { [Symbol.dispose]: wake };
  const asked = box.spawn([OVVI, "ask", "Which database?", "--choice", "Postgres", "--choice", "SQLite"]);
  const push = await phone.nth(1);
  expect(push).toMatchObject({ priority: "high", click: expect.stringContaining(`${caddy.origin}/#item=`) });
  expect(push.body).toStartWith("Which database?\ndevbox · ");
  box.spawn([OVVI, "ask", "Later?"]);
  await phone.nth(2);

  await page.goto(push.click);
  await page.getByRole("button", { name: "SQLite" }).tap();
  expect(await asked.done).toMatchObject({ code: 0, stdout: "SQLite\n" });
  await page.goto("about:blank");

  wake();
  const { world } = await PairedWindow.open(laptop);
  await until(() => world.otherListeners[0]?.waiting === 1, "the laptop to hear of the second question");
  expect(world.otherListeners).toMatchObject([{ name: "devbox", origin: caddy.origin, machine: "box" }]);
  expect((await box.ovvi(["copy"], { stdin: "awake" })).code).toBe(0);
  expect(laptop.copies("awake")).toBe(1);
  expect([world.pending, world.inbox, laptop.read("notified"), phone.pushes.length]).toEqual([[], [], "", 2]);
});
