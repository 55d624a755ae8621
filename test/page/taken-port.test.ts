import { expect } from "bun:test";
import type { Page } from "playwright-core";
import { Chromium, pane, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { invite, PairedWindow, trade } from "../support/paired-window.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();

const credentialOf = (page: Page) => page.evaluate(() => localStorage.getItem("ovvi.credential"));
const openDevices = (page: Page) => page.evaluate('location.hash = "home&panel=devices"');

/** A window whose empty Home has loaded its own script, so that the next script is the one under test. */
async function settledWindow(home: Home) {
  const page = await browser.window(home, { unused: true });
  await page.getByRole("list", { name: "Next steps" }).waitFor();
  return page;
}

/** Plays another program on the port. It greets each socket with the next reply, and keeps all that it is sent. */
function takePort(page: Page, replies: string[]) {
  const heard = { greetings: [] as string[], requests: [] as string[], messages: [] as unknown[] };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: new URL(page.url()).port,
    fetch(request) {
      const subprotocols = request.headers.get("Sec-WebSocket-Protocol");
      if (
        subprotocols &&
        server.upgrade(request, { headers: { "Sec-WebSocket-Protocol": subprotocols.split(",")[0] } })
      )
        return void heard.greetings.push(JSON.stringify([request.url, request.headers]));
      heard.requests.push(request.url);
      return new Response("run `ovvi window`", { status: 401, headers: { "Clear-Site-Data": '"storage"' } });
    },
    websocket: {
      open(socket) {
        socket.send(replies.shift() ?? "hello");
        socket.send('{"id":1,"item":{"build":"newer"}}');
        socket.close(4401, "revoked");
      },
      message: (_socket, message) => void heard.messages.push(message),
    },
  });
  return { heard, [Symbol.asyncDispose]: () => server.stop(true) };
}

testWithChromium("a program that takes the port gets nothing from the page, and changes nothing in it", async () => {
  await using home = new Home();
  const listener = await home.serve();
  const page = await browser.window(home);
  const credential = await credentialOf(page);
  await home.ovvi(["--detach", "ask", "Which way?", "--text"]);
  await page.getByLabel("Your answer").fill("Left, then right");
  await page.evaluate("window.sameLoad = true");
  await listener.stop();
  expect(listener.stderr).toBe("");
  {
    await using other = takePort(page, ["nonce revoked", "hello", "unknown"]);
    await page.getByText("Another program has the window's port").waitFor();
    await openDevices(page);
    await until(() => other.heard.greetings.length >= 4, "the page to try again after each reply");
    await page.evaluate('location.hash = "code=unusedcode"');
    const greeted = other.heard.greetings.length;
    await until(() => other.heard.greetings.length > greeted + 1, "the page to try its code");
    expect(other.heard).toMatchObject({ requests: [], messages: [] });
    for (const secret of [credential, "unusedcode"]) expect(other.heard.greetings.join()).not.toContain(secret);
  }
  await home.serve();
  await page.getByRole("list", { name: "Paired devices" }).getByText("this browser").waitFor();
  expect([await page.evaluate("window.sameLoad"), await credentialOf(page)]).toEqual([true, credential]);
  expect(await page.getByLabel("Your answer").inputValue()).toBe("Left, then right");
});

testWithChromium("a script that is not the page's own does not run", async () => {
  await using home = await Home.serving();
  const page = await settledWindow(home);
  const script = { contentType: "text/javascript", body: "window.stolen = localStorage['ovvi.credential']" };
  await page.route(/chunk-\w+\.js$/, (route) => route.fulfill(script));
  await openDevices(page);
  await page.getByText("could not be loaded").waitFor();
  // A card's script imports others.
  const { pane: card } = (await home.ovvi(["open", home.write("plan.md", "# Plan"), "--json"])).json;
  await page.evaluate('location.hash = "machine=local&session=desk"');
  await pane(page, card).getByText("could not be loaded").waitFor();
  expect(await page.evaluate("window.stolen")).toBeUndefined();
});

testWithChromium("a script that a restart cut off is loaded once the listener is back", async () => {
  await using home = new Home();
  const listener = await home.serve();
  const page = await settledWindow(home);
  let stopped: Promise<unknown> | undefined;
  await page.route(/chunk-\w+\.js$/, async (route) => {
    stopped ??= listener.stop();
    await stopped;
    await route.continue();
  });
  const failed = page.waitForEvent("requestfailed");
  await openDevices(page);
  await failed;
  await home.serve();
  await page.getByRole("list", { name: "Paired devices" }).getByText("this browser").waitFor();
});

testWithChromium(
  "the window names what goes with a device, and one that was away clears itself on its return",
  async () => {
    await using home = await Home.serving();
    const desk = await browser.window(home);
    const { port, code } = await invite(home, { device: "tablet", scope: "full" });
    await using tablet = await PairedWindow.connect({ port, credential: await trade({ port, code }) });
    const phone = await browser.page(home);
    await phone.goto((await tablet.api.devices.invite({ name: "phone", scope: "answer" })).url);
    await phone.locator(".app").waitFor();
    await phone.goto("about:blank");

    await openDevices(desk);
    const row = desk.getByRole("form", { name: "tablet" });
    await row.getByRole("button", { name: "Revoke" }).click();
    await row.getByText("revoked too: phone.").waitFor();
    await row.getByRole("button", { name: "Revoke now" }).click();
    await desk.getByText("Revoked tablet and phone.").waitFor();

    await phone.goto(`http://127.0.0.1:${port}/`);
    await phone.getByText("This browser is not paired").waitFor();
    expect(await credentialOf(phone)).toBeNull();

    await home.ovvi(["window", "--forget"]);
    await desk.getByText("This browser is not paired").waitFor();
    expect(await credentialOf(desk)).toBeNull();
  },
);
