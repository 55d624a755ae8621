import { expect, test } from "bun:test";
import { EventEmitter } from "node:events";
import { socketWire } from "../../src/server/http/socket.ts";

test("an idle window keeps its socket while it answers pings, and loses it after three silent beats", async () => {
  let pings = 0;
  const socket = Object.assign(new EventEmitter(), {
    ping() {
      if (++pings <= 20) socket.emit("pong");
      if (pings === 20) socket.emit("message", "still here");
    },
    terminate: () => socket.emit("close"),
  });
  expect(await Array.fromAsync(socketWire(socket as never, 1).messages)).toEqual(["still here"]);
  expect(pings).toBe(23);
});
