import { expect, test } from "bun:test";
import { WebSocket } from "ws";
import { checkPush } from "../../src/cli/doctor/push.ts";
import { startCaddy, testWithCaddy } from "../support/caddy.ts";
import { Home } from "../support/home.ts";
import { PairedWindow, pair } from "../support/paired-window.ts";
import { freePort } from "../support/port.ts";
import { until } from "../support/wait.ts";

test("the window is served at window.origin, by Host and Origin alone, for as long as the config names it", async () => {
  await using home = new Home();
  home.config('[window]\norigin = "https://box.example"');
  await home.serve();
  const pass = await pair(home);
  const [local, proxied] = [`http://127.0.0.1:${pass.port}`, "https://box.example"];
  const check = async (Host: string, Origin: string, more = {}) => {
    return (await fetch(local, { headers: { Host, Origin, ...more } })).status;
  };
  const forwarded = { "X-Forwarded-Host": "box.example", "X-Forwarded-Proto": "https", Forwarded: "host=box.example" };
  expect(await check("box.example", proxied)).toBe(200);
  for (const [host, origin] of [
    ["box.example", local],
    ["box.example", "http://box.example"],
    ["box.example:8443", proxied],
    ["a.box.example", proxied],
    [new URL(local).host, proxied],
  ] as const)
    expect(await check(host, origin, forwarded)).toBe(403);
  const page = await fetch(local, { headers: { Host: "box.example" } });
  expect(page.headers.get("Content-Security-Policy")).toContain("connect-src 'self' wss://box.example;");

  await using desk = await PairedWindow.connect(pass);
  await using phone = await PairedWindow.connect({ ...pass, origin: proxied });
  expect([desk.world.elsewhere, phone.world.elsewhere]).toEqual([false, true]);
  const file = { machine: "local", path: home.write("a.svg", "<svg/>"), purpose: "alone" } as const;
  const { value } = await phone.api.grants.hold(file, new AbortController().signal)[Symbol.asyncIterator]().next();
  expect(value.base).toStartWith(`${proxied}/grant/`);
  const granted = `${value.base.replace(proxied, local)}a.svg`;
  expect(await (await fetch(granted, { headers: { Host: "box.example" } })).text()).toBe("<svg/>");
  expect((await fetch(granted)).status).toBe(404);

  home.config('[window]\norigin = "https://other.example"');
  expect([await check("box.example", proxied), await check("other.example", "https://other.example")]).toEqual([
    403, 200,
  ]);
  await until(() => phone.socket.readyState === WebSocket.CLOSED, "the old origin's socket to close");
  expect(desk.socket.readyState).toBe(WebSocket.OPEN);
});

testWithCaddy("doctor follows window.origin through a proxy, and names what is wrong with it", async () => {
  await using home = new Home();
  const port = freePort();
  const proxyWith = (directives = "") => startCaddy(home, { port, directives });
  const [sound, hostless, socketless] = await Promise.all([
    proxyWith(),
    proxyWith("header_up Host {upstream_hostport}"),
    proxyWith("header_up -Upgrade"),
    home.serve(),
  ]);
  const judge = async (settings: string, NODE_EXTRA_CA_CERTS?: string) => {
    home.config(settings);
    const { steps } = (await home.ovvi(["doctor", "--json"], { env: { NODE_EXTRA_CA_CERTS } })).json;
    const { status, detail } = steps.find(({ step }) => step === "origin");
    return `${status}: ${detail}`;
  };
  expect(await judge(sound.settings, sound.authority)).toMatch(/^ok: .* leads to this listener/);
  expect(await judge(sound.settings)).toMatch(/^warn: .* certificate is not trusted/);
  expect(await judge(hostless.settings)).toMatch(/^fail: the proxy changes Host/);
  expect(await judge(socketless.settings)).toMatch(/^fail: .* a WebSocket does not get through/);
  // With no browser paired, the port was open only for the check.
  await until(async () => (await fetch(sound.origin, { tls: { ca: sound.ca } })).status === 502, "the port to close");
  expect(await judge(`[window]\norigin = "${sound.origin}"\nport = ${freePort()}`)).toMatch(/^fail: .* status 502/);
});

test("doctor asks the push server about the topic, sends nothing and shows no secret", async () => {
  const asked: string[] = [];
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ method, url, headers }) {
      asked.push(`${method} ${new URL(url).pathname}`);
      return headers.get("Authorization") === "Bearer right"
        ? Response.json({ success: true })
        : new Response("", { status: 401 });
    },
  });
  const findings = await Promise.all(
    ["right", "wrong"].map((token) => checkPush({ url: `${server.url}secret`, token })),
  );
  expect(findings.map(({ status }) => status)).toEqual(["ok", "fail"]);
  expect(asked).toEqual(["GET /secret/auth", "GET /secret/auth"]);
  expect(JSON.stringify(findings)).not.toMatch(/secret|right|wrong/);
});
