import { beforeAll, describe, expect, test } from "bun:test";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { connect } from "node:net";
import { Caller } from "../../src/rpc/caller.ts";
import { MAX_LINE_BYTES } from "../../src/rpc/frames.ts";
import { SUBPROTOCOL } from "../../src/rpc/handshake.ts";
import { SocketStream } from "../../src/rpc/socket.ts";
import { Home, OVVI } from "../support/home.ts";
import { sharedLaptop } from "../support/laptop.ts";
import { SYSTEM_PATH, testWith } from "../support/needs.ts";
import { dialAs, invite, PairedWindow, type Pass, pair, trade } from "../support/paired-window.ts";
import { freePort } from "../support/port.ts";
import { isAlive } from "../support/process.ts";
import { until } from "../support/wait.ts";

const STATE = ".local/state/ovvi";
const UPGRADE = {
  Connection: "Upgrade",
  Upgrade: "websocket",
  "Sec-WebSocket-Version": "13",
  "Sec-WebSocket-Key": Buffer.alloc(16).toBase64(),
};

/** The status of a request with exactly these headers, which no HTTP client would send. */
async function statusOf(port: number, line: string, headers: Record<string, string | undefined>) {
  const rows = Object.entries(headers).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}\r\n`));
  const request = Buffer.from(`${line} HTTP/1.1\r\n${rows.join("")}\r\n`);
  const connection = await SocketStream.open({ hostname: "127.0.0.1", port }, request);
  for await (const bytes of connection) {
    connection.close();
    return Number(Buffer.from(bytes).toString().split(" ")[1]);
  }
  return 0;
}

/** The TCP addresses that the process listens on. */
function listeningAddresses(pid: number) {
  const lsof = [Bun.which("lsof", { PATH: SYSTEM_PATH }), "-nP", "-a", "-p", `${pid}`, "-iTCP", "-sTCP:LISTEN", "-Fn"];
  return Array.from(
    Bun.spawnSync(lsof)
      .stdout.toString()
      .matchAll(/^n(.*)/gm),
    ([, address]) => address,
  );
}

function occupy(port = 0) {
  return Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } });
}

function fakeBrowser(home: Home) {
  home.program("browser", 'echo "$* $(env)" > "$HOME/draft"; echo "$1" > "$HOME/opened"');
  home.config('[[browser]]\nrun = ["browser", "{file}"]');
  return async () => {
    const file = (await until(() => home.read("opened"), "the browser")).trim();
    const [, port, code = ""] = /url=http:\/\/127\.0\.0\.1:(\d+)\/#code=(\w+)"/.exec(readFileSync(file, "utf8")) ?? [];
    return { file, port: Number(port), code, argvAndEnv: home.read("draft") };
  };
}

describe("an open port", () => {
  const home = sharedLaptop();
  let pass: Pass;
  beforeAll(async () => {
    pass = await pair(home);
  });

  /** All that the listener has written down. */
  async function records() {
    const files = home.list(STATE).filter((name) => statSync(home.at(`${STATE}/${name}`)).isFile());
    expect(files).toContain("ovvi.sqlite");
    const stored = files.map((name) => home.read(`${STATE}/${name}`));
    return [JSON.stringify(await home.journal()), home.listener.stdout, home.listener.stderr, ...stored].join("\n");
  }

  test("refuses and journals every wrong Host and Origin on every route, and keeps no secret", async () => {
    const { port } = pass;
    const { code } = await invite(home);
    const host = `127.0.0.1:${port}`;
    const script = /src="\.?(\/[^"]+\.js)"/.exec(await (await fetch(`http://${host}/`)).text())?.[1];
    const hosts = [`rebound.example:${port}`, `localhost:${port}`, "127.0.0.1", host];
    const origins = ["http://site.example", `http://127.0.0.1:${port + 1}`, "null", undefined, `http://${host}`];
    const routes = [
      { line: "GET /", accepted: 200 },
      { line: `GET ${script}`, accepted: 200 },
      { line: "GET /nothing", accepted: 404 },
      { line: "GET /rpc", accepted: 401, upgrade: UPGRADE },
    ];
    const before = (await home.journal()).length;
    const [got, wanted]: [Record<string, number>, Record<string, number>] = [{}, {}];
    for (const { line, accepted, upgrade } of routes) {
      for (const [Host, Origin] of hosts.flatMap((h) => origins.map((o) => [h, o]))) {
        const name = `${line}, Host ${Host}, Origin ${Origin}`;
        const addressed = Host === host && (Origin === `http://${host}` || (Origin === undefined && !upgrade));
        wanted[name] = addressed ? accepted : 403;
        got[name] = await statusOf(port, line, { Host, Origin, ...upgrade });
      }
    }
    expect(got).toEqual(wanted);

    const journalled = (await home.journal()).slice(before).map(({ machine, outcome }) => `${machine} ${outcome}`);
    expect(journalled).toEqual(Object.values(got).flatMap((status) => (status >= 400 ? "window refused" : [])));
    // A code is no credential, and a credential is no code.
    const { channel } = await dialAs(pass, { credential: code });
    await expect(new Caller(channel).call("window.ping", {})).rejects.toMatchObject({ code: "closed" });
    await expect(trade({ port, code: pass.credential })).rejects.toBeDefined();
    const written = await records();
    for (const secret of [code, pass.credential]) expect(written).not.toContain(secret.slice(0, 10));
  });

  test("refuses and journals a request with no Host", async () => {
    const before = (await home.journal()).length;
    expect(await statusOf(pass.port, "GET /", {})).toBe(403);
    expect((await home.journal()).slice(before)).toMatchObject([{ outcome: "refused", command: "GET /" }]);
  });

  test("takes a credential from no cookie, query or path, and journals none of it", async () => {
    const { port, credential } = pass;
    const headers = { Host: `127.0.0.1:${port}`, Origin: `http://127.0.0.1:${port}` };
    expect([
      await statusOf(port, "GET /rpc", { ...headers, ...UPGRADE, Cookie: `credential=${credential}` }),
      await statusOf(port, `GET /rpc?credential=${credential}`, { ...headers, ...UPGRADE }),
      await statusOf(port, `GET /${credential}`, headers),
    ]).toEqual([401, 404, 404]);
    expect(await records()).not.toContain(credential.slice(0, 10));
  });

  test("takes a code once, even from two browsers at once", async () => {
    const invitation = await invite(home);
    const trades = await Promise.allSettled([trade(invitation), trade(invitation)]);
    expect(trades.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  });

  test("lets a paired browser keep its credential when it is invited again", async () => {
    expect(await trade(await invite(home), pass.credential)).toBe(pass.credential);
  });

  test.each(["/", "/nothing"])("sends a strict policy with %s", async (path) => {
    const { headers } = await fetch(`http://127.0.0.1:${pass.port}${path}`);
    expect(headers.get("Content-Security-Policy")?.split("; ")).toEqual(
      expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'", "base-uri 'none'"]),
    );
    expect(headers.get("X-Content-Type-Options")).toBe("nosniff");
    expect(headers.has("Access-Control-Allow-Origin")).toBe(false);
  });

  test.each([
    ["gzip, deflate, br, zstd", "br"],
    ["GZIP;q=0.5, br; q=0", "gzip"],
    ["identity", null],
  ])("answers Accept-Encoding: %s with %p, and names the app's script at once", async (accepted, encoding) => {
    const response = await fetch(`http://127.0.0.1:${pass.port}/`, { headers: { "Accept-Encoding": accepted } });
    const sent = ["Content-Encoding", "Vary", "Cache-Control"].map((name) => response.headers.get(name));
    expect(sent).toEqual([encoding, "Accept-Encoding", "no-store"]);
    expect(await response.text()).toMatch(/<link rel="modulepreload" href="\/chunk-\w+\.js">/);
  });

  test.each([
    ["text that is no JSON", () => "typed-password"],
    ["JSON that is no frame", () => '{"text":"typed-password"}'],
    ["bytes that are not sealed", () => Buffer.from('{"id":"a","method":"window.ping"}')],
    ["an oversized call", () => JSON.stringify({ id: "a", method: "a", params: "x".repeat(MAX_LINE_BYTES) })],
  ])("closes only the socket that sends %s, and journals that without the message", async (_, message) => {
    await using bystander = await PairedWindow.connect(pass);
    await using sender = await PairedWindow.connect(pass);
    const before = (await home.journal()).length;
    const sent = message();
    (typeof sent === "string" ? sender.connection.channel : sender.socket).send(sent);
    await sender.caller.closed;
    await bystander.see({ appearance: "dark" });
    expect((await home.ovvi(["info", "--json"])).json.appearance).toBe("dark");
    expect((await home.journal()).slice(before)).toMatchObject([{ outcome: "refused" }, { command: "info" }]);
    expect(await records()).not.toContain("typed-password");
  });

  test("fails a bad call, and keeps its socket", async () => {
    await using viewer = await PairedWindow.connect(pass);
    await expect(viewer.caller.call("machines.add", {})).rejects.toMatchObject({ code: "unknown_method" });
    await expect(viewer.caller.call("floats.raise", { at: 1 })).rejects.toMatchObject({ code: "invalid" });
    expect(await viewer.api.notices.dismiss({ ids: [] })).toBeUndefined();
  });
});

testWith("lsof")("a port is open only between `window` and `--forget`", async () => {
  await using home = new Home();
  const listener = await home.serve();
  expect(listeningAddresses(listener.pid)).toEqual([]);

  const viewer = await PairedWindow.open(home);
  expect(listeningAddresses(listener.pid)).toEqual([`127.0.0.1:${viewer.pass.port}`]);

  const unused = await invite(home);
  expect((await home.ovvi(["window", "--forget", "--json"])).json).toEqual({ forgotten: true });
  await viewer.caller.closed;
  await until(() => listeningAddresses(listener.pid).length === 0, "the port to close");

  expect((await invite(home)).port).toBe(viewer.pass.port);
  await expect(trade(unused)).rejects.toThrow("unknown");
  await expect(PairedWindow.connect(viewer.pass)).rejects.toBeDefined();

  await listener.stop();
  expect(listeningAddresses((await home.serve()).pid)).toEqual([]);
});

test.concurrent("a credential outlasts a restart, but not a `--forget` while the listener is down", async () => {
  await using home = new Home();
  const first = await home.serve();
  const { pass } = await PairedWindow.open(home);
  await first.stop("SIGKILL");

  const second = await home.serve();
  await using again = await PairedWindow.connect(pass);
  expect(again.world.machines).toMatchObject([{ id: "local", sessions: ["desk"] }]);
  expect(await second.stop()).toBe(0);

  expect((await home.ovvi(["window", "--forget"])).code).toBe(0);
  await home.serve();
  expect((await invite(home)).port).toBe(pass.port);
  await expect(PairedWindow.connect(pass)).rejects.toBeDefined();
});

test.concurrent("window.port names the port, and one that is taken is an error", async () => {
  await using home = new Home();
  using other = occupy();
  home.config(`window.port = ${other.port}`);
  await home.serve();
  const refused = await home.ovvi(["window", "--print"]);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toContain(`port ${other.port}: another program has it; change window.port`);

  other.stop();
  expect((await pair(home)).port).toBe(other.port);
  const next = freePort();
  home.config(`[window]\nport = ${next}`);
  await until(async () => (await invite(home)).port === next, "the new port");
});

test.concurrent("when the remembered port is taken, `window` moves and revokes what a page there could read", async () => {
  await using home = new Home();
  const first = await home.serve();
  const old = await pair(home);
  await first.stop();

  using _other = occupy(old.port);
  const second = await home.serve();
  await until(() => (second.stdout + second.stderr).includes("`ovvi window` moves to another"), "the warning");
  const { pass } = await PairedWindow.open(home);
  expect(pass.port).not.toBe(old.port);
  await expect(PairedWindow.connect({ ...old, port: pass.port })).rejects.toBeDefined();
});

test.concurrent("a listener takes its port back by itself once the other program has let it go", async () => {
  await using home = new Home();
  const first = await home.serve();
  const pass = await pair(home);
  await first.stop();
  using other = occupy(pass.port);
  const second = await home.serve();
  await until(() => (second.stdout + second.stderr).includes("another program has it"), "the warning");
  other.stop();
  await using window = await until(() => PairedWindow.connect(pass), "the paired browser to connect");
  expect(window.world.scope).toBe("full");
});

test.concurrent("the code reaches the browser in a private file, and in no argument, variable or output", async () => {
  await using home = new Home();
  const opened = fakeBrowser(home);
  await home.serve();
  const result = await home.ovvi(["window", "--json"]);
  const { file, port, code, argvAndEnv } = await opened();

  expect(result.json).toEqual({ opened: true, port });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(argvAndEnv).not.toContain(code);
  expect(await trade({ port, code })).toHaveLength(64);
});

test.concurrent("with no browser or a failing one, `window` prints the address and the ssh line", async () => {
  await using home = new Home();
  home.config('[[browser]]\nrun = ["false"]');
  expect(await home.ovvi(["window"])).toMatchObject({ code: 3, stderr: expect.stringContaining("ovvi serve") });
  await home.serve();
  const { code, stdout } = await home.ovvi(["window"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:(\d+)\/#code=\w{64}\n[\s\S]*ssh -N -L \1:127\.0\.0\.1:\1 /);
  expect(stdout).toContain("false exited with 1");
  expect((await home.ovvi(["window", "--print", "--forget"])).code).toBe(2);
});

test.concurrent("`serve --window` opens the browser", async () => {
  await using home = new Home();
  const opened = fakeBrowser(home);
  await home.serve(["--window"]);
  expect(await trade(await opened())).toHaveLength(64);
});

test("`serve --window` logs no code", async () => {
  await using home = new Home();
  const listener = await home.serve(["--window"]);
  await until(() => (listener.stdout + listener.stderr).includes("ovvi window --print"), "the hint");
  expect(listener.stdout + listener.stderr).not.toContain("#code=");
});

test("connections with no credential are bounded, and cost no window its socket", async () => {
  await using home = await Home.serving();
  const earlier = await PairedWindow.open(home);
  const slow = Array.from({ length: 200 }, () => connect(earlier.pass.port, "127.0.0.1"));
  for (const socket of slow)
    socket
      .on("error", () => {})
      .resume()
      .write("GET / HT");
  home.defer(() => slow.map((socket) => socket.destroy()));
  await until(() => slow.filter((socket) => !socket.destroyed).length <= 128, "the oldest connections to close");
  await using later = await PairedWindow.connect(earlier.pass);
  for (const window of [earlier, later]) await window.api.notices.dismiss({ ids: [] });
  expect(slow.some((socket) => !socket.destroyed)).toBe(true);
});

test("sockets that greet and prove nothing are bounded too", async () => {
  await using home = await Home.serving();
  const earlier = await PairedWindow.open(home);
  const { port, credential } = earlier.pass;
  const label = Bun.SHA256.hash(Bun.SHA256.hash(credential, "hex"), "hex");
  const headers = { Origin: `http://127.0.0.1:${port}` };
  const silent: WebSocket[] = [];
  home.defer(() => silent.map((socket) => socket.terminate()));
  for (let count = 0; count < 140; count++) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/rpc`, { protocols: [SUBPROTOCOL, label, "nonce"], headers });
    silent.push(socket);
    await once(socket, "message");
  }
  const open = () => silent.filter(({ readyState }) => readyState === WebSocket.OPEN);
  await until(() => open().length <= 128, "the oldest sockets to close");
  await using later = await PairedWindow.connect(earlier.pass);
  for (const window of [earlier, later]) await window.api.window.ping({});
});

test.concurrent("the browser outlives `ovvi window`, and the hang-up of its terminal", async () => {
  await using home = new Home();
  home.program("browser", 'echo $$ > "$HOME/browser"; exec sleep 30');
  home.config('[[browser]]\nrun = ["browser", "{file}"]');
  await home.serve();
  const shell = home.spawn(["sh", "-c", '"$0" window --json; echo "ended $?"; exec sleep 30', OVVI], {
    detached: true,
  });
  const pid = Number(await until(() => home.read("browser")));
  home.defer(() => isAlive(pid) && process.kill(pid));
  await until(() => shell.stdout.includes("ended"));
  process.kill(-shell.pid, "SIGHUP");
  expect((await shell.done).stdout).toMatch(/"opened":true.*\nended 0\n/);
  expect(isAlive(pid)).toBe(true);
});
