// What ovvi relies on in herdr. Run with OVVI_TEST_HERDR=<path> to check the same claims against the real program.
import { describe, setDefaultTimeout } from "bun:test";
import { agents } from "./behaviour/agents.ts";
import { events } from "./behaviour/events.ts";
import { layout } from "./behaviour/layout.ts";
import { server } from "./behaviour/server.ts";
import { terminals } from "./behaviour/terminals.ts";

setDefaultTimeout(30_000);

// Each test has a server of its own and mostly waits, so they run together, the slowest first.
describe.concurrent("herdr", () => {
  describe("agents", agents);
  describe("terminals", terminals);
  describe("events and tokens", events);
  describe("server", server);
  describe("layout", layout);
});
