import { describe, expect, test } from "bun:test";
import { InProcess } from "../support/in-process.ts";

const CONFINED = { mailboxes: ["sandbox"] };

async function withPlugins() {
  const home = await InProcess.start();
  const folder = home.services.plugins.registry.folder.slice(home.path.length + 1);
  const ovvi = { id: "make", name: "Make", icon: "m", api: 1, entry: "index.js", opens: { files: ["Makefile"] } };
  for (const name of ["make", "twin"])
    home.write(`${folder}/${name}/package.json`, JSON.stringify({ version: "1", ovvi }));
  home.write(`${folder}/bad/package.json`, "{");
  home.write("Makefile", "");
  return home;
}

describe("a plugin's card from a sandbox", () => {
  const state = ({ services }: InProcess) => ({
    labels: services.sessionIndex.panes().map(({ pane }) => pane.label),
    floats: ["desk:1", "desk:2"].map((pane) => services.view.floats.get({ machine: "local", session: "desk", pane })),
  });

  test.each([
    "open make Makefile --new",
    "open Makefile --new",
    "open Makefile --replace desk:1",
    "open Makefile --float",
    "float desk:2",
  ])("`%s` changes nothing before the click", async (line) => {
    await using home = await withPlugins();
    await home.call(["open", "explorer", "Makefile"]);
    await home.call(["open", "Makefile"]);
    home.window();
    const before = state(home);
    const call = home.call(line.split(" "), CONFINED);
    const item = await home.item();
    expect(item).toMatchObject({ kind: "consent", payload: { detail: expect.stringContaining(home.at("Makefile")) } });
    expect(state(home)).toEqual(before);
    home.services.pending.answer(item.id, true);
    expect(await call).toMatchObject({ code: 0 });
    expect(state(home)).not.toEqual(before);
  });

  test("is refused with no window, where a built-in kind is not", async () => {
    await using home = await withPlugins();
    expect((await home.call(["open", "Makefile"], CONFINED)).error.message).toContain("no window is open");
    expect(await home.call(["open", "explorer", "Makefile"], CONFINED)).toMatchObject({ code: 0, pane: "desk:1" });
  });
});

test.each(["plugins", "plugins --for Makefile", "open bad"])("`%s` tells a remote machine no path", async (line) => {
  await using home = await withPlugins();
  const near = await home.call(line.split(" "));
  Object.assign(home.machine, { remote: true });
  const far = JSON.stringify(await home.call(line.split(" ")));
  expect(JSON.stringify(near)).toMatch(line === "open bad" ? "package.json" : home.path);
  expect(far).toContain("listener");
  expect(far).not.toContain(home.path);
});
