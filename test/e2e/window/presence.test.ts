import { describe, expect, test } from "bun:test";
import { Home } from "../../support/home.ts";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { shownMark, split } from "../herdr/scene.ts";

function presences(home: Home) {
  const names = home.list(".cache/ovvi/presence").filter((name) => !name.endsWith(".tmp"));
  return names.map((name) => JSON.parse(home.read(`.cache/ovvi/presence/${name}`)));
}

describe("what a window shows", () => {
  test.concurrent("reaches the marks, the presence file and status, until it is hidden or closed", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    const other = await split(herdr, "w1:p1");
    home.fileDesktop();
    await home.serve([]);
    const status = async () => (await home.ovvi(["status"], herdr.inPane())).stdout;
    const told = (rank: string, shown: string[]) =>
      until(async () => {
        expect(presences(home)).toMatchObject([{ rank, sessions: [{ name: "default", shown }, { shown: [] }] }]);
        for (const pane of ["w1:p1", other]) {
          expect(await shownMark(herdr, pane)).toBe(shown.includes(pane) ? "1" : undefined);
        }
        return true;
      }, `${rank}, showing ${shown}`);

    const viewer = await PairedWindow.open(home, { panes: [paneAt()] });
    await told("in_use", ["w1:p1"]);
    expect(await status()).toBe("Shown in Ovvi\n");
    await viewer.see({ panes: [paneAt(other)], active: false });
    await told("away", [other]);
    expect(await status()).toBe("Open in Ovvi, not shown\n");
    await viewer.see({ visible: false, active: true });
    await told("away", []);
    await viewer.see({ visible: true });
    await told("in_use", [other]);
    viewer.socket.terminate();
    await told("away", []);
  });

  test.concurrent("decides which of two listeners answers", async () => {
    await using home = new Home();
    const launches = [{}, { env: { XDG_STATE_HOME: home.at("second") } }];
    await Promise.all(launches.map((launch) => home.serve(["--desk"], launch)));
    const [light, dark] = await Promise.all([
      PairedWindow.open(home, { appearance: "light" }, launches[0]),
      PairedWindow.open(home, { appearance: "dark" }, launches[1]),
    ]);
    for (const [used, left, appearance] of [
      [light, dark, "light"],
      [dark, light, "dark"],
    ] as const) {
      await left.see({ active: false });
      await until(() => presences(home).some(({ rank }) => rank === "away"));
      await used.see({ active: true });
      await until(() => presences(home).some(({ rank }) => rank === "in_use"));
      for (const _ of [1, 2, 3]) expect((await home.ovvi(["info", "--json"])).json.appearance).toBe(appearance);
      await used.see({ active: false });
      await until(() => presences(home).every(({ rank }) => rank === "away"));
    }
  });
});
