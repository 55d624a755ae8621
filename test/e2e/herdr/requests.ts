import { expect, test } from "bun:test";
import { OFFLINE_CONFIG } from "../../herdr/start.ts";
import { Home, OVVI } from "../../support/home.ts";
import { until } from "../../support/wait.ts";
import { moveToNewSpace, newPane, sharedScene, split } from "./scene.ts";

export function requests() {
  const scene = sharedScene();

  test("typed into the pane's own shell reaches the clipboard", async () => {
    const { home, herdr } = scene;
    const text = `echo from the pane | '${OVVI}' copy; echo $? > ~/code`;
    await herdr.call("pane.send_input", { pane_id: "w1:p1", text, keys: ["enter"] });
    expect(await until(() => home.read("code"))).toBe("0\n");
    expect(home.read("clipboard")).toBe("from the pane\n");
    expect((await home.journal()).at(-1)).toMatchObject({ session: "default", pane: "w1:p1", command: "copy" });
  });

  test("is answered when the pane is brand new, and herdr's program is not there", async () => {
    const { home, herdr } = scene;
    const { pane } = await newPane(herdr);
    const env = { ...herdr.inPane(pane).env, HERDR_BIN_PATH: home.at("absent") };
    expect((await home.ovvi(["notify", "Hello", "--json"], { env })).json).toEqual({
      notified: true,
      pane,
      via: ["inbox", "desktop"],
    });
  });

  test("comes from the pane that --pane names", async () => {
    const { home, herdr } = scene;
    const { pane } = await newPane(herdr);
    expect((await home.ovvi(["--pane", pane, "balance", "--json"], herdr.inPane())).json.pane).toBe(pane);
  });

  test("exits 5 and says to pass --pane when the pane is unknown or has closed", async () => {
    const { home, herdr } = scene;
    const refusal = { code: 5, json: { error: { code: "no_herdr" } }, stderr: expect.stringContaining("--pane") };
    expect(await home.ovvi(["info", "--json"], herdr.inPane("w1:pZ"))).toMatchObject(refusal);

    const pane_id = await split(herdr, "w1:p1");
    const ask = () => home.ovvi(["info", "--json"], herdr.inPane(pane_id));
    expect((await ask()).code).toBe(0);
    await herdr.call("pane.close", { pane_id });
    await until(async () => (await ask()).code !== 0);
    expect(await ask()).toMatchObject(refusal);
    expect(home.mail()).toEqual([]);
  });

  test("with a moved pane's old id counts as from its new one", async () => {
    const { home, herdr } = scene;
    const old = await split(herdr, "w1:p1");
    const ask = (args: string[]) => home.ovvi([...args, "--json"], herdr.inPane(old));
    expect((await ask(["info"])).code).toBe(0);
    const moved = await moveToNewSpace(herdr, old);
    expect(moved).not.toBe(old);

    expect((await ask(["balance"])).json.pane).toBe(moved);
    expect((await ask(["notify", "Moved"])).json.pane).toBe(moved);
    expect((await ask(["status"])).json.pane).toBe(moved);
    expect((await home.ovvi(["notify", "Again", "--json"], herdr.inPane(moved))).json.error.code).toBe("rate_limited");
  });

  // The benchmark makes 200. Here, beside other tests, whether that many are taken within 3 s depends on the load.
  test("made 40 times at once gets 40 answers, each its own", async () => {
    const { home, herdr } = scene;
    const words = Array.from({ length: 40 }, (_, n) => `word${n}`);
    // A listener in a terminal of its own keeps a share of the processor. Here it runs among its callers, so they
    // give way, and do without herdr's program: 40 starts of the stand-in would cost more than all the calls.
    const env = { ...herdr.inPane().env, HERDR_BIN_PATH: home.at("absent") };
    const ask = (word: string) => home.run(["nice", "-n", "19", OVVI, "--timeout", "25", word], { env });
    const answers = await Promise.all(words.map(ask));
    expect(answers.map(({ code, stderr }) => `${code} ${/word\d+/.exec(stderr) ?? stderr}`)).toEqual(
      words.map((word) => `2 ${word}`),
    );
    expect(home.mail()).toEqual([]);
  });

  test.concurrent("works when the pane's XDG folders and TMPDIR are not the listener's", async () => {
    await using home = new Home();
    await Promise.all([home.herdr(), home.serve([])]);
    const names = ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR", "TMPDIR"];
    const elsewhere = Object.fromEntries(names.map((name, at) => [name, home.at(`other${at}`)]));
    for (const at of names.keys()) home.write(`other${at}/.keep`, "");
    const other = await home.herdr(undefined, elsewhere);
    const launch = { env: { ...other.inPane().env, ...elsewhere } };
    const pane = await split(other, "w1:p1", "right", 0.8);

    expect((await home.ovvi(["balance", pane, "--json"], launch)).json).toEqual({ pane, tab: "w1:t1" });
    expect((await other.call("layout.export", { tab_id: "w1:t1" })).layout.root.ratio).toBe(0.5);
    expect((await home.ovvi(["status"], launch)).code).toBe(0);
  });

  test.concurrent("names the agent that herdr knows in the pane", async () => {
    await using home = new Home();
    home.fileDesktop();
    const herdr = await home.herdr();
    await herdr.call("pane.report_agent", { pane_id: "w1:p1", source: "custom:bot", agent: "bot", state: "working" });
    await home.serve([]);
    await home.ovvi(["notify", "Built", "no warnings"], herdr.inPane());
    expect(home.read("notified")).toMatch(/^Built\|no warnings\|ovvi-\w+ · bot on This \w+\n$/);
  });

  test.concurrent.each([
    ["herdr", { notified: true, via: ["inbox", "herdr"] }],
    ["off", { notified: false, via: ["inbox"] }],
  ])("to notify with no desktop goes to herdr, whose delivery is %p", async (delivery, outcome) => {
    await using home = new Home();
    home.write(".config/herdr/config.toml", `[ui.toast]\ndelivery = "${delivery}"\n${OFFLINE_CONFIG}`);
    const herdr = await home.herdr();
    await home.serve([]);
    expect(await home.ovvi(["notify", "Done", "--json"], herdr.inPane())).toMatchObject({ code: 0, json: outcome });
  });
}
