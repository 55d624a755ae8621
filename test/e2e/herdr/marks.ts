import { expect, test } from "bun:test";
import { type HerdrHere, Home } from "../../support/home.ts";
import { until } from "../../support/wait.ts";
import { newPane } from "./scene.ts";

export async function openMark(herdr: HerdrHere, workspace_id = "w1") {
  return (await herdr.call("workspace.get", { workspace_id })).workspace.tokens?.["ovvi-open"];
}

export function marks() {
  test.concurrent("is on every space of every session, new ones too, until the listener exits", async () => {
    await using home = new Home();
    const [main, named] = await Promise.all([home.herdr(), home.herdr("named")]);
    const listener = await home.serve([]);
    const { space } = await newPane(main);
    const all = () => Promise.all([openMark(main), openMark(main, space), openMark(named)]);

    await until(async () => (await all()).every(Boolean));
    expect(await all()).toEqual(["1", "1", "1"]);
    expect(await listener.stop("SIGINT")).toBe(0);
    expect(await all()).toEqual([undefined, undefined, undefined]);
  });

  test.concurrent("stays until the last of two listeners exits", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    const listeners = [await home.serve([]), await home.serve([], { env: { XDG_STATE_HOME: home.at("second") } })];
    await until(() => listeners.every(({ stdout }) => stdout.includes("following herdr session default")));

    const left = [];
    for (const listener of listeners) {
      await listener.stop();
      left.push(await openMark(herdr));
    }
    expect(left).toEqual(["1", undefined]);
  });
}
