import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import type { PaneRef } from "../../../src/session/ref.ts";
import type { HerdrHere, Home } from "../../support/home.ts";
import { Laptop, relaysOf } from "../../support/laptop.ts";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { descendantsOf, isAlive } from "../../support/process.ts";
import { viaHost } from "../../support/ssh.ts";
import { until } from "../../support/wait.ts";
import { shownMark } from "../herdr/scene.ts";

describe("a remote machine in the window", () => {
  let laptop: Laptop;
  let host: Home & { via: string };
  let herdr: HerdrHere;
  let viewer: PairedWindow;
  let at: PaneRef;
  const box = () => viewer.world.machines.find(({ name }) => name === "box");

  beforeEach(async () => {
    laptop = new Laptop();
    // Its herdr is in ~/.local/bin, which the PATH of this command lacks.
    host = await viaHost(laptop);
    const refusal = "echo 'me@box: Permission denied (publickey).' >&2; exit 255";
    const gate = laptop.program("gate", `if [ -e "$HOME/locked" ]; then ${refusal}; fi\nexec "$@"`);
    [herdr] = await Promise.all([host.herdr(), laptop.herdr(), laptop.listen()]);
    viewer = await PairedWindow.open(laptop);
    await laptop.add("box", `${gate} ${host.via}`);
    at = paneAt("w1:p1", { machine: (await until(box)).id });
    await until(() => viewer.panes(at).length > 0 && viewer.panes().length > 0, "both sessions");
  });
  afterEach(() => laptop[Symbol.asyncDispose]());

  /** Watches a pane of each machine, and gives the processes that do it. */
  async function watchBoth(window: PairedWindow) {
    const terminals = [window.terminal(at), window.terminal(paneAt(), { control: true })];
    await until(() => terminals.every(({ output }) => output), "a frame of each");
    const streams = descendantsOf(laptop.listener.pid).filter(({ command }) => command.includes(" terminal session "));
    expect(streams.length).toBeGreaterThanOrEqual(2);
    const gone = () => until(() => !streams.some(({ pid }) => isAlive(pid)), "the terminal processes to end");
    return { terminals, gone };
  }

  test("a pane in view is marked as remote, also after a refused login, and its namesake here is not", async () => {
    await viewer.see({ panes: [at] });
    expect(await until(() => shownMark(herdr))).toBe("remote");
    expect((await host.ovvi(["status", "--json"], herdr.inPane())).json).toMatchObject({ shown: true, remote: true });
    expect((await host.ovvi(["shown", "--json"], herdr.inPane())).json.shown).toEqual(["w1:p1"]);
    expect((await laptop.ovvi(["card", "w1:p1", "--json"])).json.shown).toBe(false);

    const terminal = viewer.terminal(at);
    await until(() => terminal.output, "a frame");
    await herdr.call("pane.report_metadata", { pane_id: "w1:p1", source: "test", tokens: { "ovvi-shown": null } });
    laptop.write("locked", "");
    for (const pid of relaysOf(host)) process.kill(pid);
    await terminal.ended;
    await until(() => box()?.state === "needs_login", "the refusal");
    expect(box()).toMatchObject({ reason: expect.stringContaining("Permission denied"), sessions: [] });

    rmSync(laptop.at("locked"));
    await viewer.api.machines.retry({ machine: at.machine });
    await until(() => box()?.state === "connected" && box()?.sessions.includes("default"), "the link");
    expect(await until(() => shownMark(herdr))).toBe("remote");
  });

  test("a terminal takes typing and a paste only under control, and an absent pane has none", async () => {
    const observer = viewer.terminal(at);
    await until(() => observer.output, "a frame");
    observer.send({ text: 'echo observer >> "$HOME/typed"\r' });
    const controller = viewer.terminal(at, { control: true });
    await until(() => controller.output, "a frame");
    for (const item of [{ text: "echo " }, { paste: '$((6 * 7)) | tee -a "$HOME/typed"' }]) controller.send(item);
    await until(() => observer.output.includes("tee"), "the paste");
    controller.send({ text: "\r" });
    expect(await until(() => host.read("typed"))).toBe("42\n");
    for (const terminal of [observer, controller]) terminal.close();

    expect(await viewer.terminal({ ...at, pane: "w9:p9" }).ended).toStartWith("pane w9:p9 ");
    expect(await viewer.terminal({ ...at, pane: "--help" }).ended).toContain("pane should be");
  });

  test("no terminal process outlives a stream that is cancelled, closed or cut, or a killed listener", async () => {
    for (const how of ["cancelled", "closed", "cut"]) {
      await using window = await PairedWindow.connect(viewer.pass);
      const { terminals, gone } = await watchBoth(window);
      if (how === "cancelled") for (const terminal of terminals) terminal.close();
      else if (how === "closed") window.socket.close();
      else window.socket.terminate();
      await gone();
    }
    const { gone } = await watchBoth(viewer);
    await laptop.listener.stop("SIGKILL");
    await gone();
  });
});
