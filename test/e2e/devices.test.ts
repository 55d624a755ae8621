import { expect, test } from "bun:test";
import { Home } from "../support/home.ts";
import { dialAs, invite, PairedWindow, pair, trade } from "../support/paired-window.ts";

async function pairThrough({ api, pass: { port } }: PairedWindow, name: string) {
  const { url } = await api.devices.invite({ name, scope: "answer" });
  return { port, credential: await trade({ port, code: url.split("#code=")[1] }) };
}

test.concurrent("revoking a device ends its socket, its credential, its codes and what it paired, and no other's", async () => {
  await using home = new Home();
  const listener = await home.serve();
  const [desk, tablet] = await Promise.all([
    PairedWindow.open(home),
    PairedWindow.open(home, {}, { device: "tablet", scope: "full" }),
  ]);
  const { url, reachable } = await tablet.api.devices.invite({ name: "spare", scope: "full" });
  expect(reachable).toBe(false);
  await using phone = await PairedWindow.connect(await pairThrough(tablet, "phone"));

  expect((await home.ovvi(["device", "revoke", "Tablet", "--json"])).json).toMatchObject({
    name: "tablet",
    also_revoked: [{ name: "phone", scope: "answer" }],
  });
  for (const { connection, pass } of [tablet, phone]) {
    expect(await connection.ended).toBe("revoked");
    await expect(PairedWindow.connect(pass)).rejects.toThrow("revoked");
  }
  await expect(trade({ port: desk.pass.port, code: url.split("#code=")[1] })).rejects.toThrow("unknown");
  await pairThrough(desk, "watch");
  await pair(home, { device: "laptop" });

  await listener.stop();
  expect((await home.ovvi(["device", "rename", "Browser", "desk"])).code).toBe(0);
  expect((await home.ovvi(["device", "revoke", "desk"])).stdout).toBe(
    "desk is revoked.\nwatch (device 4) is revoked too, because it was paired through desk.\n" +
      "Still paired: laptop (device 5). Revoke any that you do not know.\n" +
      "A revoked phone still gets pushes, until you change push.url.\n",
  );
  expect((await home.ovvi(["device", "list", "--json"])).json).toMatchObject([{ name: "laptop" }]);
});

test.concurrent("a device's address is at window.origin, and pairing it as `answer` ends its full socket", async () => {
  await using home = new Home();
  await home.serve();
  const pass = await pair(home);
  await using viewer = await PairedWindow.connect(pass);
  await trade(await invite(home, { device: "phone" }), pass.credential);
  expect(await viewer.connection.ended).toBe("pairedAnew");

  expect((await home.ovvi(["window", "--device", "phone"])).stdout).toContain("window.origin is not set");
  home.config('[window]\norigin = "box.example"');
  expect(await home.ovvi(["window", "--device", "phone"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("line 2: window.origin should begin with https://"),
  });
  home.config(`[window]\nport = ${pass.port}\norigin = "https://box.example"`);
  const { stdout } = await home.ovvi(["window", "--device", "phone"]);
  expect(stdout).toMatch(/^[█▀▄ \n]{500,}https:\/\/box\.example\/#code=\w{64}\n/);
  expect((await home.ovvi(["window", "--scope", "answer"])).code).toBe(2);
});

test.concurrent("a device's sockets lock nobody out, because its own quietest makes room", async () => {
  await using home = new Home();
  await home.serve();
  const inUse = await PairedWindow.open(home, {}, { device: "phone" });
  const silent = [];
  for (let count = 0; count < 31; count++) silent.push(await PairedWindow.connect(inUse.pass));
  home.defer(() => Promise.all(silent.map((each) => each.close())));
  const desk = await PairedWindow.open(home);
  await inUse.api.window.ping({});

  await using newest = await PairedWindow.connect(inUse.pass);
  expect(await silent[0].connection.ended).toBe("crowded");
  await Promise.all([desk, inUse, newest, ...silent.slice(1)].map(({ api }) => api.window.ping({})));
});

test.concurrent("a right code works after any number of wrong ones, and a pairing from outside is journalled", async () => {
  await using home = new Home();
  const origin = "https://box.example";
  home.config(`[window]\norigin = "${origin}"`);
  await home.serve();
  const { port, code } = await invite(home, { device: "phone" });
  for (let count = 0; count < 30; count++)
    await expect(dialAs({ port, origin }, { credential: "", code: `wrong${count}` })).rejects.toThrow("unknown");
  expect(await trade({ port, origin, code })).toHaveLength(64);
  expect((await home.journal()).at(-1)).toMatchObject({ outcome: "ok", message: "paired phone with the scope answer" });
});
