import { describe, expect, test } from "bun:test";
import type { WindowState } from "../../../src/view/windows.ts";
import { Home } from "../../support/home.ts";
import { hookedAgent } from "../../support/hooked-agent.ts";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { pushServer } from "../../support/push-server.ts";
import { until } from "../../support/wait.ts";

async function watched(home: Home, state: Partial<WindowState>, settings = "") {
  home.fileDesktop(settings);
  await home.serve();
  return PairedWindow.open(home, state);
}

/** Each title is an asker of its own, so the limit for one does not apply. */
async function via(home: Home, title: string) {
  return (await home.ovvi(["notify", title, "--json"], { env: { TMUX_PANE: title } })).json.via;
}

describe("notify with a window", () => {
  test.concurrent("a browser's notification names the agent, so that a click finds one that has no pane", async () => {
    await using home = new Home();
    const { world, events } = await watched(home, { notifies: true });
    const agent = await hookedAgent(home, home.at("."), "Fix it");
    const { id } = await until(() => world.agents[0]);
    await agent.ovvi("notify", "Built");
    expect(events).toMatchObject([{ type: "notification", title: "Built", agentId: id }]);
  });

  test.concurrent("one browser posts the notification, the desktop none, and every window gets notice and inbox", async () => {
    await using home = new Home();
    const first = await watched(home, { notifies: true });
    await using second = await PairedWindow.connect(first.pass, { notifies: true });

    expect(await via(home, "<b>done</b>\x1b[2J")).toEqual(["inbox", "window"]);
    const title = "<b>done</b>\\x1b[2J";
    expect([first.events, second.events]).toMatchObject([[], [{ type: "notification", title }]]);
    expect(home.read("notified")).toBe("");
    for (const { world } of [first, second]) {
      await until(() => world.notices.length > 0 && world.inbox.length > 0);
      expect(world.notices).toMatchObject([{ title, at: paneAt("desk", { session: "desk" }) }]);
      expect(world.inbox).toMatchObject([{ machineId: "local", session: "desk", pane: "desk" }]);
    }

    await first.api.notices.dismiss({ ids: first.world.notices.map(({ id }) => id) });
    await first.api.inbox.markRead({ id: 1 });
    await until(() => second.world.notices.length === 0 && second.world.inbox[0].read);
  });

  test.concurrent("the desktop shows it when the page does not confirm its notification", async () => {
    await using home = new Home();
    const frozen = await watched(home, { notifies: true, visible: false });
    frozen.posts = false;
    expect(await via(home, "done")).toEqual(["inbox", "desktop"]);
    expect(frozen.events).toHaveLength(1);
    expect(home.read("notified")).toStartWith("done|");
  });

  test.concurrent("a push goes out only while nobody is at a window", async () => {
    await using home = new Home();
    const pushed: unknown[] = [];
    await using server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: ({ headers }) => new Response(String(pushed.push(headers.get("Title")))),
    });
    const viewer = await watched(home, {}, `push.url = "${server.url}"`);

    expect(await via(home, "attended")).toEqual(["inbox", "window", "desktop"]);
    await viewer.see({ active: false });
    expect(await via(home, "idle")).toEqual(["inbox", "window", "desktop", "push"]);
    await viewer.see({ active: true, visible: false });
    expect(await via(home, "hidden")).toEqual(["inbox", "desktop", "push"]);
    expect(pushed).toEqual(["idle", "hidden"]);
  });

  test.concurrent("with notifications off, a window gets only the inbox entry", async () => {
    await using home = new Home();
    const viewer = await watched(home, { notifies: true }, "notifications = false");
    expect(await via(home, "done")).toEqual(["inbox"]);
    await until(() => viewer.world.inbox.length === 1);
    expect([viewer.events, viewer.world.notices]).toEqual([[], []]);
  });
});

test("every window is told that pushes fail, with no secret, until a test push from a full one succeeds", async () => {
  await using home = new Home();
  const server = Object.assign(pushServer(home), { status: 403 });
  home.fileDesktop(`push = { url = "${server.url}-secret", token = "secret" }`);
  await home.serve();
  const [desk, phone] = [await PairedWindow.open(home), await PairedWindow.open(home, {}, { scope: "answer" })];
  await expect(desk.api.pushes.test({})).rejects.toThrow("the push server answered 403");
  for (const { world, updates } of [desk, phone]) {
    expect(await until(() => world.pushTroubles[0])).toEqual({
      cause: "denied",
      status: 403,
      since: expect.any(Number),
    });
    expect(JSON.stringify(updates)).not.toContain("secret");
  }
  server.status = 200;
  await expect(phone.api.pushes.test({})).rejects.toThrow();
  await desk.api.pushes.test({});
  await until(() => desk.world.pushTroubles.length + phone.world.pushTroubles.length === 0);
  expect(server.pushes).toHaveLength(1);
});
