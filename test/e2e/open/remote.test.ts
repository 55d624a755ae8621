import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import type { Home } from "../../support/home.ts";
import { Laptop } from "../../support/laptop.ts";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { viaHost } from "../../support/ssh.ts";
import { until } from "../../support/wait.ts";
import { screenOf } from "../herdr/scene.ts";
import { asking, tabsOf } from "./asking.ts";

describe("a card of another machine", () => {
  let laptop: Laptop;
  let host: Home & { via: string };
  let viewer: PairedWindow;
  let machine: string;
  beforeEach(async () => {
    laptop = new Laptop();
    [host] = await Promise.all([viaHost(laptop), laptop.listen()]);
    viewer = await PairedWindow.open(laptop, { visible: false });
    await laptop.add("box", host.via);
    machine = (await laptop.machine("box")).id;
    host.write("plan.md", "the host's plan");
    laptop.write("plan.md", "the laptop's plan");
  });
  afterEach(() => laptop[Symbol.asyncDispose]());

  test("goes to each place in that machine's herdr, is drawn there, and closes from the window", async () => {
    const herdr = await host.herdr();
    const { open } = asking(host, herdr.inPane());
    const card = await open("plan.md");
    expect(card.arg).toBe(host.at("plan.md"));
    const others = [];
    for (const place of ["--down", "--tab", "--float"]) others.push((await open("plan.md", "--new", place)).pane);
    expect(await tabsOf(herdr, "w1")).toEqual([["w1:p1", card.pane, others[0]], [others[2]], [others[1]]]);
    await until(() => viewer.world.floats[0]?.at.machine === machine, "the float");
    expect(viewer.world.notices[0]).toMatchObject({
      at: paneAt(card.pane, { machine }),
      source: expect.stringMatching(/^box · workspace ~, pane 1 in \//),
    });
    for (const pane of others) await viewer.api.cards.close({ at: paneAt(pane, { machine }) });
    expect(await tabsOf(herdr, "w1")).toEqual([["w1:p1", card.pane]]);
    await screenOf(herdr, card.pane, "the host's plan");
  });

  test("each machine has a desk of its own", async () => {
    const [there, here] = [await asking(host).open("plan.md"), await asking(laptop).open("plan.md")];
    expect([there, here]).toMatchObject([host, laptop].map((home) => ({ pane: "desk:1", arg: home.at("plan.md") })));
    await until(() => viewer.panes({ machine, session: "desk" })[0]?.arg === there.arg, "the host's card");
  });

  test("its standard input stays on its own disk, and its file: address opens in the explorer", async () => {
    const { arg } = (await host.ovvi(["open", "-", "--json", "--name", "r.html"], { stdin: "<p>" })).json;
    expect(arg).toStartWith(host.at(".cache/ovvi/"));
    expect(await asking(host).open(`file://${arg}`)).toMatchObject({ kind: "explorer", arg, reused: true });
  });

  test("the browser takes none of its files, and it is told of no log", async () => {
    const { refusal, answer } = asking(host);
    const page = host.write("page.html", "");
    for (const word of [page, `file://${page}`])
      expect(await refusal("browser", word)).toMatch(/^bad_argument: .*explorer/);
    expect(await refusal("absent")).toEndWith("does not exist on box");
    const openers = await answer("plugins", "--for", page);
    expect(openers).toMatchObject([{ id: "explorer", default: true }]);
    expect(openers[0]).not.toHaveProperty("log");
  });
});
