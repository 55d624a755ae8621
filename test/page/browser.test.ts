import { afterAll, beforeAll, expect, test } from "bun:test";
import { once } from "node:events";
import { WebSocket } from "ws";
import { Chromium, hasChromium, testWithChromium } from "../support/browser.ts";
import { isolates, OWN_NETWORK } from "../support/bubblewrap.ts";
import { ROOT } from "../support/home.ts";
import { Laptop, sharedLaptop } from "../support/laptop.ts";
import { SYSTEM_PATH, testIf, testWith } from "../support/needs.ts";
import { PairedWindow, paneAt } from "../support/paired-window.ts";
import { freePort } from "../support/port.ts";
import { sshHost, viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const laptop = sharedLaptop();
const browser = Chromium.forFile();
const servers = [];
afterAll(() => Promise.all(servers.map((server) => server.stop(true))));

const html = (body, headers = {}) => new Response(body, { headers: { "Content-Type": "text/html", ...headers } });

function serve(fetch, options = {}) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch, ...options });
  servers.push(server);
  return server;
}

function binds(hostname) {
  try {
    return Boolean(serve(() => html(""), { hostname }));
  } catch {
    return false;
  }
}

const hasSsh = ["ssh", "sshd", "ssh-keygen"].every((program) => Bun.which(program, { PATH: SYSTEM_PATH }));
const testWithSecondAddress = testIf(hasChromium && binds("127.0.0.2"), "chromium and 127.0.0.2");

let page: Awaited<ReturnType<typeof browser.window>>;
let viewer: PairedWindow;
beforeAll(async () => {
  viewer = await PairedWindow.open(laptop);
});
const card = () => page.locator(".pane:visible");
const inside = () => card().frameLocator("iframe");
const says = (text) => card().getByText(text).waitFor();
const button = (name) => card().getByRole("button", { name, exact: true }).last();
const address = () => card().getByLabel("Address");

/** Opens a card in a tab of its own, and goes to it. */
async function show(url, host = laptop, title = new URL(url).host) {
  page ??= await browser.window(laptop);
  const { json } = await host.ovvi(["open", "browser", url, "--tab", "--new", "--json"]);
  await page.locator("[data-tab]", { hasText: title }).click();
  await until(async () => (await address().inputValue()) === json.arg, "the card");
}

async function type(text) {
  await address().fill(text);
  await address().press("Enter");
}

async function openTab() {
  const [tab] = await Promise.all([page.context().waitForEvent("page"), button("Open in a tab").click()]);
  await tab.waitForLoadState();
  return tab;
}

/** The first that the listener says of a card, with no browser. */
async function outlookOf(at, window = viewer) {
  for await (const outlook of window.api.browser.watch({ at, framed: false }, new AbortController().signal)) {
    return outlook;
  }
}

async function forwarded(url, host = laptop, name = undefined, window = viewer) {
  const { pane } = (await host.ovvi(["open", url, "--tab", "--json"])).json;
  const at = paneAt(pane, { session: "desk", machine: name ? (await laptop.machine(name)).id : "local" });
  const outlook = await outlookOf(at, window);
  const outer = new URL(outlook.source);
  const ask = (path, init = {}) =>
    fetch(`http://127.0.0.1:${outer.port}${path}`, {
      redirect: "manual",
      ...init,
      headers: { Host: outer.host, ...init.headers },
    });
  return { at, outlook, outer, ask };
}

let reached: ReturnType<typeof viaHost>;
function farHost() {
  reached ??= viaHost(laptop).then((host) => laptop.add("far", host.via).then(() => host));
  return reached;
}

testIf(hasChromium && hasSsh, "chromium and ssh")("a Vite server behind ssh loads, and reloads hot", async () => {
  const host = await sshHost(laptop, "devbox");
  host.write("app/index.html", '<h1></h1><input><script type="module" src="/main.js"></script>');
  const edit = (text) =>
    host.write("app/main.js", `document.querySelector("h1").textContent = "${text}"; import.meta.hot.accept();`);
  edit("first");
  const port = freePort();
  const vite = [process.execPath, `${ROOT}/node_modules/vite/bin/vite.js`, "--port", `${port}`, "--strictPort"];
  host.spawn(vite, { cwd: host.at("app") });
  await laptop.add("devbox");
  page ??= await browser.window(laptop);
  const connected = page.waitForEvent("console", (line) => line.text() === "[vite] connected.");
  await show(`http://localhost:${port}/`, host);
  await inside().getByText("first").waitFor();
  await connected;
  await inside()
    .locator("input")
    .evaluate((input) => (input.value = "kept"));
  edit("second");
  await inside().getByText("second").waitFor();
  expect(await inside().locator("input").inputValue()).toBe("kept");
  expect(await card().locator(".whose").textContent()).toBe("devbox");
});

const testWithIsland = testIf(isolates && hasChromium, "chromium and a network namespace");

testWithIsland("a machine's port is its own, never the laptop's, until a click forwards it", async () => {
  let knocks = 0;
  const [shared, mine] = [0, 1].map(() => serve(() => html(`laptop ${++knocks}`)).port);
  const host = await viaHost(laptop);
  const own = freePort();
  const script = `for (const port of [${shared}, ${own}])
    Bun.serve({ hostname: "127.0.0.1", port, fetch: () => new Response("remote") })`;
  const start = `${process.execPath} ${host.write("server.js", script)} </dev/null >/dev/null 2>&1 & exec "$@"`;
  await laptop.add("island", host.program("enter", `exec ${OWN_NETWORK} sh -c '${start}' sh ${host.via} "$@"`));
  const { ask } = await forwarded(`http://localhost:${shared}`, host, "island");
  await until(async () => (await (await ask("/")).text()) === "remote");
  const absent = await forwarded(`http://localhost:${mine}`, host, "island");
  expect(absent.outlook.state).toBe("silent");
  expect((await absent.ask("/")).status).toBe(502);

  await show(`http://localhost:${own}/a`, host);
  await button("Forward").click();
  await says("Forwarded.");
  const tab = await openTab();
  expect([tab.url(), await tab.textContent("body")]).toEqual([`http://localhost:${own}/a`, "remote"]);
  await tab.close();
  await page.getByLabel(`Stop port ${own}`).click();
  await until(async () => (await host.ovvi(["forward", "--json"])).json.ports.length === 0);
  expect(knocks).toBe(0);
});

testIf(binds("::1"), "::1")("a server on ::1 alone is reached, WebSockets too", async () => {
  const websocket = { message: (socket, text) => void socket.send(`${socket.data} ${text}`) };
  const { port } = serve(
    (request, server) => (server.upgrade(request, { data: request.headers.get("origin") }) ? undefined : html("six")),
    { hostname: "::1", websocket },
  );
  const { ask, outer } = await forwarded(`http://localhost:${port}`, await farHost(), "far");
  expect(await (await ask("/")).text()).toBe("six");
  const socket = new WebSocket(`ws://127.0.0.1:${outer.port}/`, {
    headers: { Host: outer.host, Origin: outer.origin },
  });
  await once(socket, "open");
  socket.send("hello");
  expect(String((await once(socket, "message"))[0])).toBe(`http://localhost:${port} hello`);
  socket.close();
});

test("the server sees its own names, and the browser sees the forward's", async () => {
  const { port } = serve(({ url, headers }) => {
    const Location = new URL(url).searchParams.get("to");
    if (!Location) return Response.json(headers);
    return new Response(null, { status: 302, headers: { Location, "Set-Cookie": "a=1; Domain=localhost; Path=/" } });
  });
  const { ask, outer } = await forwarded(`http://localhost:${port}`, await farHost(), "far");
  const seen = await (await ask("/rpc", { headers: { Origin: outer.origin, Referer: `${outer.origin}/a?b` } })).json();
  const inner = `http://localhost:${port}`;
  expect(seen).toMatchObject({ host: `localhost:${port}`, origin: inner, referer: `${inner}/a?b` });
  expect((await (await ask("/", { headers: { Origin: "http://a.test" } })).json()).origin).toBe("http://a.test");
  const moved = await ask(`/?to=http://127.0.0.1:${port}/next`);
  expect(moved.headers.get("location")).toBe(`${outer.origin}/next`);
  expect(moved.headers.get("set-cookie")).toBe("a=1; Path=/");
  const second = `http://localhost:${freePort()}/`;
  expect((await ask(`/?to=${second}`)).status).toBe(502);
  expect((await forwarded(`${inner}/?to=${second}`)).outlook).toMatchObject({ state: "moved", to: second });
  expect((await ask("/", { headers: { Host: `other.localhost:${outer.port}` } })).status).toBe(403);
  expect((await forwarded(inner)).outer.host).not.toBe(outer.host);
});

test("large bodies cross whole, and a stream flows until its reader leaves", async () => {
  const leavings = [];
  const endless = { start: (stream) => stream.enqueue("data: 1\n\n"), cancel: () => void leavings.push(true) };
  const { port } = serve(async (request) => {
    if (request.method === "POST") return new Response(await request.bytes());
    return new Response(request.url.endsWith("/events") ? new ReadableStream(endless) : "");
  });
  const body = crypto.getRandomValues(new Uint8Array(6_000_000));
  for (const where of [[], [await farHost(), "far"]]) {
    const { ask } = await forwarded(`http://localhost:${port}`, ...where);
    expect(Bun.hash(await (await ask("/", { method: "POST", body })).bytes())).toBe(Bun.hash(body));
    const leave = new AbortController();
    const { value } = await (await ask("/events", { signal: leave.signal })).body.getReader().read();
    expect(Buffer.from(value).toString()).toBe("data: 1\n\n");
    leave.abort();
    await until(() => leavings.pop());
  }
});

testWith("openssl")("https://localhost with a certificate of its own making is served over http", async () => {
  // LibreSSL, which macOS has, spells the curve out unless it is told to name it.
  const key = "ec -pkeyopt ec_paramgen_curve:prime256v1 -pkeyopt ec_param_enc:named_curve";
  const command = `req -x509 -newkey ${key} -nodes -subj /CN=x -keyout key -out cert`;
  await laptop.run([Bun.which("openssl"), ...command.split(" ")]);
  const { port } = serve(({ url }) => html(url), { tls: { key: laptop.read("key"), cert: laptop.read("cert") } });
  const { ask, outlook } = await forwarded(`https://localhost:${port}`);
  expect(outlook.state).toBe("framed");
  expect(await (await ask("/a")).text()).toBe(`https://localhost:${port}/a`);
  expect((await forwarded(`https://localhost:${serve(() => html("")).port}`)).outlook.state).toBe("unreachable");
});

testWithChromium("a card waits for its server, and the address bar, Back and Reload work", async () => {
  const port = freePort();
  await show(`http://localhost:${port}/one`);
  await says(`Nothing is listening on localhost:${port}`);
  let edition = 1;
  const server = serve(({ url }) => html(`${new URL(url).pathname} ${edition}`), { port });
  await inside().getByText("/one 1").waitFor();
  await type(`localhost:${port}/two`);
  await inside().getByText("/two 1").waitFor();
  await button("Back").click();
  await inside().getByText("/one 1").waitFor();
  edition++;
  await button("Reload").click();
  await inside().getByText("/one 2").waitFor();
  await server.stop(true);
  await inside()
    .locator("body")
    .evaluate(() => location.reload());
  await says("Nothing is listening");
  expect(await address().inputValue()).toBe(`http://localhost:${port}/one`);
});

testWithSecondAddress("another site gets no request until it is approved, for that machine alone", async () => {
  const asked = [];
  const site = (name, reply) => serve(() => asked.push(name) && reply(), { hostname: "127.0.0.2" }).url.origin;
  const last = site("last", () => html("arrived"));
  const first = site("first", () => Response.redirect(last));
  await show(first);
  await says("Open this page?");
  expect(await button("Open in a tab").isDisabled()).toBe(true);
  expect(asked).toEqual([]);
  await button("Approve and open").click();
  await says(last);
  expect(asked).toEqual(["first"]);
  await button("Approve and open").click();
  await inside().getByText("arrived").waitFor();
  const { pane } = (await (await farHost()).ovvi(["open", first, "--json"])).json;
  const far = paneAt(pane, { machine: (await laptop.machine("far")).id, session: "desk" });
  expect(await outlookOf(far)).toEqual({ state: "unapproved", origin: first, address: `${first}/` });
  await button("Withdraw approval").click();
  await says("Open this page?");
});

testWithChromium("a page that refuses frames, or sets cookies, offers a tab where it works", async () => {
  const { port } = serve(({ url, headers }) =>
    url.endsWith("/deny")
      ? html("denied", { "X-Frame-Options": "DENY" })
      : html(`cookie ${headers.get("cookie")}`, { "Set-Cookie": "a=1" }),
  );
  await show(`http://localhost:${port}/deny`);
  await says("refuses to be framed");
  const tab = await openTab();
  expect(await tab.textContent("body")).toBe("denied");
  await type(`localhost:${port}/`);
  await says("This page sets cookies");
  for (const _ of [1, 2]) await tab.goto(new URL("/", tab.url()).href);
  expect(await tab.textContent("body")).toBe("cookie a=1");
  await tab.close();
});

testWithChromium("a framed page cannot move the window or keep the keyboard, and gets no credential", async () => {
  const heard = [];
  const loads = Promise.withResolvers();
  const { port } = serve(async (request) => {
    heard.push(request.url, ...request.headers.values());
    if (request.method === "GET") await loads.promise;
    return html(`<input autofocus><p></p><script>
      const grab = () => { focus(); document.querySelector("input").focus(); };
      try { top.location = "/away"; } catch {}
      grab();
      onload = () => setTimeout(() => { grab(); document.querySelector("p").textContent = "tried"; }, 50);
    </script>`);
  });
  await show(`http://localhost:${port}/`);
  const before = page.url();
  await address().fill("typ");
  loads.resolve();
  await inside().getByText("tried").waitFor();
  await until(() => address().evaluate((input) => input === document.activeElement));
  await page.keyboard.type("ing");
  expect(await address().inputValue()).toBe("typing");
  expect(page.url()).toBe(before);
  expect(heard.join()).not.toContain(await page.evaluate(() => localStorage.getItem("ovvi.credential")));

  await card().locator(".guarded").hover();
  await inside().locator("input").click();
  await page.keyboard.type("mine");
  expect(await inside().locator("input").inputValue()).toBe("mine");
  await type(before);
  await says("is the window's own");
});

testWithChromium("a browser that does not find *.localhost is told what works", async () => {
  const { port } = serve(() => html("found"));
  page ??= await browser.window(laptop);
  const names = (url) => url.hostname.endsWith(".localhost");
  await page.route(names, (route) => route.abort("namenotresolved"));
  await show(`http://localhost:${port}/`);
  await says("does not find *.localhost");
  expect(await card().locator("pre").textContent()).toMatch(/^127\.0\.0\.1 \w{32}\.localhost$/);
  await page.unroute(names);
  await button("Reload").click();
  await inside().getByText("found").waitFor();
});

testWithChromium("an HTML file is shown with its query and fragment", async () => {
  laptop.write("site/report.html", "<p></p><script>document.body.append(location.search + location.hash)</script>");
  await show("site/report.html?a=1#b", laptop, "report.html");
  expect(await inside().frameLocator("iframe").getByText("?a=").innerText()).toBe("?a=1#b");
});

test("a label written by hand is checked as open would check it", async () => {
  const host = await farHost();
  const herdr = await host.herdr();
  const at = paneAt("w1:p1", { machine: (await laptop.machine("far")).id });
  for (const [arg, refusal] of [
    ["javascript:alert(1)", "is not an http"],
    [`file://${laptop.write("mine.html", "mine")}`, "only of the listener's computer"],
    ["http://me:secret@localhost:1/", "no user name"],
  ]) {
    await herdr.call("pane.rename", { pane_id: "w1:p1", label: `ovvi:browser#abc123 ${arg}` });
    await host.ovvi(["card", "w1:p1"], herdr.inPane());
    await until(() => viewer.panes(at)[0]?.arg === arg);
    expect(await outlookOf(at).catch((error) => error.message)).toContain(refusal);
  }
});

test("a forward has the same name after the listener restarts", async () => {
  await using own = new Laptop();
  await own.listen();
  const url = `http://localhost:${serve(() => html("again")).port}`;
  const { at, outer, ask } = await forwarded(url, own, undefined, await PairedWindow.open(own));
  await own.listener.stop();
  await own.listen();
  expect((await ask("/")).status).toBe(403);
  expect((await outlookOf(at, await PairedWindow.open(own))).source).toBe(outer.href);
  expect(await (await ask("/")).text()).toBe("again");
});
