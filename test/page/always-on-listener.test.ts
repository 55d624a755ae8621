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

test("what was asked before and after the laptop slept is pushed once and answered by a tap; it wakes to the same", async () => {
  await using laptop = new Laptop();
  const phone = pushServer(laptop);
  const box = await viaHost(laptop);
  const [caddy, page] = await Promise.all([startCaddy(box), browser.page(box, PHONE), laptop.listen()]);
  box.config(`name = "devbox"\n${phone.setting}${caddy.settings}`);
  await laptop.add("box", box.via);
  await box.serve();
  await page.goto(`${caddy.origin}/#code=${(await invite(box, { device: "phone" })).code}`);
  await page.locator(".app").waitFor();
  await page.goto("about:blank");
  const hook = (event: object) =>
    box.ovvi(["hook", "claude"], { stdin: JSON.stringify({ session_id: "s", cwd: "/shop", ...event }) });

  const asked = box.spawn([OVVI, "ask", "Which database?", "--choice", "Postgres", "--choice", "SQLite"]);
  const push = await phone.nth(1);
  expect(push).toMatchObject({ priority: "high", click: expect.stringContaining(`${caddy.origin}/#item=`) });
  expect(push.body).toStartWith("Which database?\ndevbox · ");
  await until(() => laptop.read("notified").includes("Which database?"));
  const wake = () => process.kill(laptop.listener.pid, "SIGCONT");
  process.kill(laptop.listener.pid, "SIGSTOP");
  using _ = { [Symbol.dispose]: wake };
  const later = box.spawn([OVVI, "ask", "Later?"]);
  await hook({ hook_event_name: "Stop", last_assistant_message: "All done." });
  await phone.nth(3);

  await page.goto(push.click);
  const choice = page.getByRole("button", { name: "SQLite" });
  await choice.tap({ trial: true });
  const { x, y } = await choice.boundingBox();
  // A late font moves the item this far.
  await page.evaluate('document.querySelector(".home").style.translate = "0 1px"');
  await page.touchscreen.tap(x + 9, y + 9);
  expect(await asked.done).toMatchObject({ code: 0, stdout: "SQLite\n" });
  await page.goto("about:blank");
  const doctor = async () =>
    (await box.ovvi(["doctor", "--json"])).json.steps.map(({ step, status }) => `${status} ${step}`);

  wake();
  const { world, api } = await PairedWindow.open(laptop);
  await until(() => world.pending.length === 1 && world.agents.length === 1, "the laptop to catch up");
  for (const one of [laptop, box]) {
    const { json } = await one.ovvi(["agents", "--json"]);
    expect(json).toMatchObject([{ program: "claude", folder: "/shop", state: "done", text: "All done.", waiting: [] }]);
  }
  expect((await laptop.ovvi(["agents"])).stdout).toMatch(/done +just now +\/shop +claude on box +All done\./);
  await api.pending.answer({ id: world.pending[0].id, answer: "no" });
  expect((await later.done).stdout).toBe("no\n");
  expect([world.inbox, world.otherListeners, laptop.read("notified").split("\n").length, phone.pushes.length]).toEqual([
    [],
    [],
    2,
    3,
  ]);

  const steps = await doctor();
  expect(steps).toEqual(
    expect.arrayContaining([
      "skip clipboard",
      "ok notifier",
      expect.stringMatching(/ origin$/),
      expect.stringMatching(/ push$/),
    ]),
  );
  expect(steps.filter((step) => step.startsWith("fail"))).toEqual([]);
});
