import { beforeAll, expect, test } from "bun:test";
import { once } from "node:events";
import { WebSocket, WebSocketServer } from "ws";
import { Caller } from "../../src/rpc/caller.ts";
import { dial, type Secrets } from "../../src/rpc/dial.ts";
import { agree, SUBPROTOCOL } from "../../src/rpc/handshake.ts";
import { sealedChannel, webCipher } from "../../src/rpc/sealed.ts";
import { socketWire } from "../../src/server/http/socket.ts";
import { sharedLaptop } from "../support/laptop.ts";
import { invite, type Pass, pair } from "../support/paired-window.ts";

const home = sharedLaptop();
let pass: Pass;
let origin: string;
beforeAll(async () => {
  pass = await pair(home);
  origin = `http://127.0.0.1:${pass.port}`;
});

const toListener = (subprotocols: string[]) =>
  new WebSocket(`ws://127.0.0.1:${pass.port}/rpc`, subprotocols, { headers: { Origin: origin } });

/** Dials through a program that passes everything on to the listener, and keeps a copy. */
async function throughRelay(secrets: Secrets, pageOrigin = origin) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  home.defer(() => server.close());
  await once(server, "listening");
  const seen = { greeting: [] as string[], fromPage: [] as Buffer[], fromListener: [] as Buffer[] };
  const ends = {} as { page: WebSocket; listener: WebSocket };
  server.on("connection", (page, { headers }) => {
    seen.greeting = headers["sec-websocket-protocol"].split(/,\s*/);
    const listener = toListener(seen.greeting);
    Object.assign(ends, { page, listener });
    for (const [from, to, copies] of [
      [page, listener, seen.fromPage],
      [listener, page, seen.fromListener],
    ] as const) {
      from.on("message", (data: Buffer, binary) => copies.push(data) && to.send(binary ? data : String(data)));
      from.on("close", () => to.close());
    }
  });
  const address = `ws://127.0.0.1:${server.address().port}`;
  return { found: await dial(pageOrigin, secrets, (subprotocols) => new WebSocket(address, subprotocols)), seen, ends };
}

async function relayedWindow(secrets: Secrets = { credential: pass.credential }) {
  const { found, ...rest } = await throughRelay(secrets);
  const caller = new Caller(found.channel);
  home.defer(() => caller.close("the test is over"));
  await caller.call("window.ping", {});
  return { ...found, ...rest, caller };
}

test("a program that passes a pairing on sees no secret and no call, and cannot use what it saw", async () => {
  const { code } = await invite(home, { device: "phone" });
  const held = (await pair(home)).credential;
  const { credential, seen } = await relayedWindow({ credential: held, code });
  const all = JSON.stringify([seen.greeting, seen.fromPage.map(String), seen.fromListener.map(String)]);
  const secrets = [code, held, credential].flatMap((each) => [each, Bun.SHA256.hash(each, "hex")]);
  expect([...secrets, "window.ping"].filter((each) => all.includes(each))).toEqual([]);
  for (const word of seen.greeting) expect(await dial(origin, { credential: word }, toListener)).toBe("unknown");
});

test("a handshake that is played again opens nothing", async () => {
  const { seen } = await relayedWindow();
  const socket = toListener(seen.greeting);
  const replies = [];
  socket.on("message", (data) => replies.push(data));
  await once(socket, "message");
  for (const message of seen.fromPage) socket.send(message);
  await once(socket, "close");
  expect(replies).toHaveLength(1);
});

test.each([
  ["a call of its own", "listener", () => Buffer.from('{"id":9,"method":"devices.revoke","params":{"id":1}}')],
  ["a call again", "listener", (seen) => seen.fromPage.at(-1)],
  ["a reply of its own", "page", () => Buffer.from('{"id":1,"item":{"build":"newer"}}')],
  ["a reply again", "page", (seen) => seen.fromListener.at(-1)],
  ["the page's own call", "page", (seen) => seen.fromPage.at(-1)],
])("a relay that sends %s to the %s ends the connection", async (_, end, message) => {
  const { caller, seen, ends, ended } = await relayedWindow();
  const replies = seen.fromListener.length;
  ends[end].send(message(seen));
  await caller.closed;
  expect([await ended, seen.fromListener.length]).toEqual([undefined, replies]);
});

test("a relay cannot say that the device is revoked", async () => {
  const { ends, ended } = await relayedWindow();
  ends.page.close(4401, "revoked");
  expect(await ended).toBeUndefined();
});

test("a page takes the listener only at its own origin, and sends nothing to one that it does not take", async () => {
  const { found, seen, ends } = await throughRelay({ credential: pass.credential }, "http://127.0.0.1:1");
  await once(ends.listener, "close");
  expect([found, seen.fromPage]).toEqual(["foreign", []]);
});

test("a copy of the store opens no window", async () => {
  const hash = Bun.SHA256.hash(pass.credential, "hex");
  const socket = toListener([SUBPROTOCOL, Bun.SHA256.hash(hash, "hex"), "nonce"]);
  const [nonce, sign] = String((await once(socket, "message"))[0]).split(" ");
  const { pageKey, listenerKey, signs } = await agree(hash, origin, "nonce", nonce);
  expect(sign).toBe(signs.welcome);
  const channel = sealedChannel(socketWire(socket), webCipher(pageKey, listenerKey));
  channel.send(JSON.stringify({ credential: hash }));
  await expect(new Caller(channel).call("window.ping", {})).rejects.toMatchObject({ code: "closed" });
});

test("a page of 0.2.0 is told of the new build, and of nothing else", async () => {
  const build = /name="ovvi-build" content="(\w+)"/.exec(await (await fetch(origin)).text())[1];
  const socket = toListener(["ovvi.1", pass.credential]);
  home.defer(() => socket.terminate());
  await once(socket, "open");
  for (const [id, method] of ["devices.watch", "window.world"].entries())
    socket.send(JSON.stringify({ id, method, params: {} }));
  expect(JSON.parse((await once(socket, "message"))[0])).toEqual({ id: 1, item: { build } });
  const post = (path: string) => fetch(origin + path, { method: "POST", headers: { Origin: origin } });
  const check = await post("/check");
  expect([check.status, await check.text()]).toEqual([200, ""]);
  expect((await post("/pair")).headers.get("Clear-Site-Data")).toBe('"cache"');
});
