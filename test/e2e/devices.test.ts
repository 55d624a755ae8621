import { expect, test } from "bun:test";
import { once } from "node:events";
import { Home } from "../support/home.ts";
import { invite, PairedWindow, pair, trade } from "../support/paired-window.ts";

test.concurrent("revoking a device ends its socket, its credential and its codes, and no other's", async () => {
  await using home = new Home();
  const listener = await home.serve();
  const [desk, tablet] = await Promise.all([
    PairedWindow.open(home),
    PairedWindow.open(home, {}, { device: "tablet", scope: "full" }),
  ]);
  const { url, reachable } = await tablet.api.devices.invite({ name: "spare", scope: "full" });
  expect(reachable).toBe(false);

  const closed = once(tablet.socket, "close");
  expect((await home.ovvi(["device", "revoke", "Tablet", "--json"])).json).toMatchObject({ name: "tablet" });
  expect((await closed)[0]).toBe(4401);
  await expect(PairedWindow.connect(tablet.pass)).rejects.toBeDefined();
  expect((await trade({ port: desk.pass.port, code: url.split("#code=")[1] })).status).toBe(401);
  await desk.api.window.ping({});

  await listener.stop();
  expect((await home.ovvi(["device", "rename", "Browser", "desk"])).code).toBe(0);
  expect((await home.ovvi(["device", "revoke", "desk"])).code).toBe(0);
  expect((await home.ovvi(["device", "list", "--json"])).json).toEqual([]);
});

test.concurrent("a device's address is at window.origin, and pairing it as `answer` ends its full socket", async () => {
  await using home = new Home();
  await home.serve();
  const pass = await pair(home);
  await using viewer = await PairedWindow.connect(pass);
  const closed = once(viewer.socket, "close");
  await trade(await invite(home, { device: "phone" }), pass.credential);
  expect((await closed)[0]).toBe(4409);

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
