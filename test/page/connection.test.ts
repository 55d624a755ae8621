import { expect } from "bun:test";
import { mkdirSync, rmSync } from "node:fs";
import { Chromium, pane, tab, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { addHost } from "../support/machines.ts";
import { invite, trade } from "../support/paired-window.ts";
import { viaHost } from "../support/ssh.ts";
import { testWithTabs } from "../support/tabs-window.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const test = testWithTabs(browser);

testWithChromium("a browser with no code or a used one is told what to run, and a new code pairs it", async () => {
  await using home = new Home();
  await Promise.all([home.herdr(), home.serve()]);
  const { port, code } = await invite(home);
  await trade({ port, code });
  const stranger = await browser.page(home);
  await stranger.goto(`http://127.0.0.1:${port}`);
  await stranger.getByText("This browser is not paired").waitFor();
  await stranger.goto(`http://127.0.0.1:${port}/#code=${code}`);
  await stranger.getByText("This address has been used").waitFor();
  expect(await stranger.locator("#app").innerText()).toContain("ovvi window");
  await stranger.goto((await home.ovvi(["window", "--print", "--json"])).json.url);
  await tab(stranger, "w1:t1").waitFor();
  expect(stranger.url()).not.toContain("code");
  await stranger.addInitScript("delete Uint8Array.fromBase64");
  await stranger.reload();
  await stranger.getByText("This browser is too old").waitFor();
});

test("the page says why a machine or the listener is away, and comes back to the same tab", async (window) => {
  const { home, page, listener, heading, shows, run, ovvi, choose } = window;
  const host = await viaHost(home);
  const locked = 'echo "Permission denied (publickey)." >&2; exit 255';
  const gate = home.program("gate", `if [ -e ~/locked ]; then ${locked}; fi; echo $$ > ~/link; exec "$@"`);
  await addHost(home, "box", { via: `${gate} ${host.via}` });
  const box = page.getByRole("region", { name: "box", exact: true });
  await host.ovvi(["open", host.write("plan.md", "# The plan")]);
  await page.getByRole("button", { name: "Show" }).click();
  await heading("The plan").waitFor();
  mkdirSync(home.at("locked"));
  process.kill(Number(home.read("link")));
  await heading("box is not connected").waitFor();
  await box.getByText("needs login").waitFor();
  expect(await page.locator(".stage").innerText()).toContain("Permission denied");
  rmSync(home.at("locked"), { recursive: true });
  await box.getByRole("button", { name: "Retry box" }).click();
  await heading("The plan").waitFor();
  await home.ovvi(["machine", "remove", "box"]);
  await heading("That machine has been removed").waitFor();

  await choose("w1:t2", "w1:p3");
  await ovvi(["float", "w1:p1"]);
  await pane(page, "w1:p1").locator(".xterm-view").click();
  await listener.stop();
  await page.getByRole("alert").getByText("ovvi serve --desk").waitFor();
  await home.serve();
  await run("w1:p3", "echo back-$((6*7))");
  await shows("w1:p3", "back-42");
  await until(() => page.evaluate(() => document.activeElement.matches('.floats[data-pane="w1:p1"] textarea')));
  await ovvi(["unfloat", "w1:p1"]);
  expect(await page.getByRole("alert").count()).toBe(0);
});

testWithChromium("the page tells a frozen listener from one that has gone", async () => {
  await using home = new Home();
  const listener = await home.serve();
  const page = await browser.window(home);
  process.kill(listener.pid, "SIGSTOP");
  await page.getByText("The listener is not answering").waitFor();
  await listener.stop("SIGKILL");
  await page.getByText("The listener cannot be reached").waitFor();
});
