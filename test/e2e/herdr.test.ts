import { beforeAll, describe, expect, test } from "bun:test";
import { until } from "../support/wait.ts";
import { balance } from "./herdr/balance.ts";
import { marks, openMark } from "./herdr/marks.ts";
import { requests } from "./herdr/requests.ts";
import { sharedScene } from "./herdr/scene.ts";
import { sessions } from "./herdr/sessions.ts";
import { status } from "./herdr/status.ts";

// A renewal is 10 s away, so the wait for it starts here and the other tests fill it.
const idle = sharedScene();
beforeAll(async () => {
  await until(() => openMark(idle.herdr));
  await idle.herdr.call("workspace.report_metadata", {
    workspace_id: "w1",
    source: "test",
    tokens: { "ovvi-open": null },
  });
});

describe("a request from a herdr pane", requests);
describe("balance", balance);
describe("status", status);
describe("herdr sessions", sessions);
describe("the ovvi-open mark", marks);

test("a listener renews its marks", async () => {
  expect(await until(() => openMark(idle.herdr))).toBe("1");
});
