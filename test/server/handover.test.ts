import { expect } from "bun:test";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { loopbackOrigin } from "../../src/forward/window-origin.ts";
import { Handovers } from "../../src/server/http/handover.ts";
import { Pairing } from "../../src/server/http/pairing.ts";
import { Store } from "../../src/store/store.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";

testIf(process.platform === "linux", "Linux")(
  "only the listener's user is led to a code, and only in time",
  async () => {
    await using home = new Home();
    const store = Store.open(home.at("state"));
    const server = createServer().listen(0, "127.0.0.1");
    home.defer(() => [server.close().closeAllConnections(), store.close()]);
    await once(server, "listening");
    let now = 0;
    const pairing = new Pairing(store.devices, () => now);
    const visit = async (user: number, delayMs = 0) => {
      const handovers = new Handovers(loopbackOrigin((server.address() as AddressInfo).port), pairing, user);
      server.once("request", (request, response) =>
        handovers.serve(request, response).catch(({ status }) => response.writeHead(status).end()),
      );
      const address = handovers.offer(pairing.issue());
      now += delayMs;
      return (await fetch(address, { redirect: "manual" })).status;
    };
    const me = process.getuid?.() ?? 0;
    expect([await visit(me), await visit(me + 1), await visit(me, 300_000)]).toEqual([303, 403, 404]);
  },
);
