import { expect, spyOn, test } from "bun:test";
import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { Queue } from "../../src/async/queue.ts";
import { OtherPeople } from "../../src/forward/other-people.ts";
import { sharesLoopback } from "../../src/forward/shared-loopback.ts";
import { ports as loopback } from "../../src/machine/local/ports.ts";
import { portsContract } from "../../src/machine/ports.ts";
import { Caller, remoteApi } from "../../src/rpc/caller.ts";
import { serveChannel } from "../../src/rpc/server.ts";
import { InProcess } from "../support/in-process.ts";
import { freePort } from "../support/port.ts";
import { until } from "../support/wait.ts";

const listens = (port: number, host = "localhost") => loopback.listens({ host, port });

async function listening(home: InProcess, accept: (socket: Socket) => void, host = "127.0.0.1") {
  const server = createServer({ allowHalfOpen: true }, (socket) => accept(socket.on("error", () => {})));
  await once(server.listen(0, host), "listening");
  home.defer(() => void server.close());
  return server.address().port;
}

/** Makes the listener's machine a remote one behind a link, where every port is that of `accept`. */
async function remoteHome(accept: (socket: Socket) => void = (socket) => socket.end()) {
  const home = await InProcess.start();
  const far = { host: "localhost", port: await listening(home, accept) };
  const [up, down] = [new Queue<string>(), new Queue<string>()];
  const end = (lines, other) => ({ lines, send: (line) => other.push(line), close: () => other.end() });
  const mapped = (name) => (_address, signal, input) => loopback[name](far, signal, input);
  const contract = { ports: portsContract };
  void serveChannel(end(up, down), contract, { ports: { carry: mapped("carry"), connect: mapped("connect") } });
  const link = new Caller(end(down, up));
  const api = remoteApi(contract, () => link);
  Object.assign(home.machine, api, { remote: true });
  home.window();
  return Object.assign(home, { link, port: freePort() });
}

async function clicked(home: InProcess, ports: number[], answer: true | null = true) {
  const call = home.call(["forward", ...ports.map(String)]);
  const { id, payload } = await home.item();
  expect(payload).toEqual({ ports });
  for (const port of ports) expect(await listens(port)).toBe(false);
  home.services.pending.answer(id, answer);
  return call;
}

const dial = (port: number) => connect({ port, host: "127.0.0.1", allowHalfOpen: true });
const rest = async (socket: Socket) =>
  Buffer.concat(await Array.fromAsync(socket.iterator({ destroyOnReturn: false })));

test("a port opens only on the click, and the approval lasts until the person withdraws it", async () => {
  await using home = await remoteHome();
  const { port } = home;
  expect(await clicked(home, [port], null)).toMatchObject({ error: { code: "declined" } });
  expect(await listens(port)).toBe(false);
  expect(await clicked(home, [port])).toMatchObject({ code: 0, ports: [port] });
  expect(await home.call(["forward"])).toMatchObject({ ports: [port], local: false });
  expect(await home.call(["forward", "--stop"])).toMatchObject({ ports: [] });
  expect(await listens(port)).toBe(false);
  expect(await home.call(["forward", `${port}`])).toMatchObject({ ports: [port] });
  for (const word of [`:${port}`, `localhost:${port}`, `http://127.0.0.1:${port}/app`])
    expect(await home.call(["forward", word])).toMatchObject({ code: 0, ports: [port] });
  expect(home.services.ports.isApproved("another", port)).toBe(false);
  home.services.ports.withdraw(home.machine.id, port);
  expect(await clicked(home, [port])).toMatchObject({ ports: [port] });
});

test("a bad port and a port in use are refused before the person is asked, and open no other", async () => {
  await using home = await remoteHome();
  for (const word of ["0", "65536", "80:80", "http", "1e3", "db:5432", "10/24", "http://localhost"])
    expect(await home.call(["forward", word])).toMatchObject({ error: { code: "bad_argument" } });
  const taken = await listening(home, (socket) => socket.end());
  const { error } = await home.call(["forward", `${home.port}`, `${taken}`]);
  expect(error).toMatchObject({ code: "failed", message: expect.stringContaining(`port ${taken} is in use`) });
  await expect(home.services.ports.openAll(home.machine, [home.port, taken])).rejects.toThrow("in use");
  expect(await listens(home.port)).toBe(false);
  await home.services.ports.open({ ...home.machine, id: "other", name: "devbox" }, home.port);
  expect((await home.call(["forward", `${home.port}`])).error.message).toContain("leads to devbox");
});

test("a server can speak first, and answer after the client has ended its side", async () => {
  await using home = await remoteHome(async (socket) => {
    socket.write("hello");
    socket.end(await rest(socket));
  });
  await home.services.ports.open(home.machine, home.port);
  const socket = dial(home.port);
  await once(socket, "readable");
  expect(String(socket.read())).toBe("hello");
  const bytes = crypto.getRandomValues(Buffer.alloc(3_000_000));
  socket.end(bytes);
  expect((await rest(socket)).equals(bytes)).toBe(true);
});

test("a client can go on sending after the server has ended its side", async () => {
  const heard = Promise.withResolvers<Buffer>();
  await using home = await remoteHome((socket) => heard.resolve(rest(socket.end("bye"))));
  await home.services.ports.open(home.machine, home.port);
  const socket = dial(home.port);
  expect(String(await rest(socket))).toBe("bye");
  socket.end(Buffer.alloc(3_000_000));
  expect((await heard.promise).length).toBe(3_000_000);
});

test.each(["a cut link", "Stop"])("%s resets a connection, so its reply does not look whole", async (cause) => {
  await using home = await remoteHome((socket) => socket.write("half"));
  await home.services.ports.open(home.machine, home.port);
  const socket = dial(home.port);
  await once(socket, "data");
  if (cause === "Stop") home.services.ports.withdraw(home.machine.id, home.port);
  else home.link.close("cut");
  await expect(once(socket, "end")).rejects.toMatchObject({ code: "ECONNRESET" });
});

test("a forward for a while ends by itself, approves nothing, and does not shorten a lasting one", async () => {
  await using home = await remoteHome();
  const { ports } = home.services;
  await ports.open(home.machine, home.port);
  const brief = freePort();
  for (const port of [home.port, brief]) await ports.open(home.machine, port, { forMs: 1 });
  await until(() => ports.of(home.machine.id).length === 1);
  expect([await listens(home.port), await listens(brief)]).toEqual([true, false]);
});

test("a shared loopback is known even when the machine's answer comes before its connection", async () => {
  const machine = (listens) => ({ remote: true, ports: { listens } });
  const late = async ({ port }) => Boolean(setImmediate(() => listens(port)));
  expect(await sharesLoopback(machine(late))).toBe(true);
  expect(await sharesLoopback(machine(async () => false))).toBe(false);
});

test("another person's connection is reset before it reaches the machine", async () => {
  let reached = 0;
  await using home = await remoteHome((socket) => socket.end(`${++reached}`));
  await home.services.ports.open(home.machine, home.port);
  using _theirs = spyOn(OtherPeople.prototype, "made").mockResolvedValueOnce(true);
  await expect(rest(dial(home.port))).rejects.toMatchObject({ code: "ECONNRESET" });
  expect(String(await rest(dial(home.port)))).toBe("1");
});
