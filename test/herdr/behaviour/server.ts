import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { exchange } from "../call.ts";
import { openBench } from "./bench.ts";

export function server() {
  test("answers one line, and a request it cannot parse without its id", async () => {
    await using bench = await openBench();
    const { socket } = bench.herdr;
    const ping = (id: string) => JSON.stringify({ id, method: "ping", params: { surprise: true } });
    const reply = JSON.parse(await exchange(socket, `${ping("first")}\n${ping("second")}`));
    expect(reply).toMatchObject({ id: "first", result: { type: "pong", protocol: 20 } });

    for (const line of [
      "not json",
      '{"id":"x","method":"ping"}',
      '{"id":7,"method":"ping","params":{}}',
      '{"id":"x","method":"pane.explode","params":{}}',
      '{"id":"x","method":"pane.get","params":{"pane_id":7}}',
      '{"id":"x","method":"pane.rename","params":{"pane_id":"w1:p1","label":"\\ud83d"}}',
      '{"id":"x","method":"events.subscribe","params":{"subscriptions":[{"type":"pane.renamed"}]}}',
    ]) {
      expect(JSON.parse(await exchange(socket, line))).toMatchObject({ id: "", error: { code: "invalid_request" } });
    }
    expect(await bench.refusal("pane.get", { pane_id: "w1:p9" })).toBe("pane_not_found");
    expect(await bench.refusal("tab.get", { tab_id: "w1:t9" })).toBe("tab_not_found");
    expect(await bench.refusal("pane.list", { workspace_id: "w9" })).toBe("workspace_not_found");
  });

  test("the command line finds its socket by flag, then path, then session name", async () => {
    await using bench = await openBench({ session: "dev" });
    const { socket } = bench.herdr;
    expect(socket).toBe(`${bench.home}/.config/herdr/sessions/dev/herdr.sock`);

    const byFlag = await bench.cli(["--session", "dev", "pane", "get", "w1:p1"], {
      HERDR_SOCKET_PATH: `${bench.home}/none.sock`,
    });
    expect(JSON.parse(byFlag.stdout).result.pane.pane_id).toBe("w1:p1");
    const byPath = await bench.cli(["status", "server"], { HERDR_SOCKET_PATH: socket, HERDR_SESSION: "other" });
    expect(byPath.stdout).toStartWith("status: running\n");
    const byDefault = await bench.cli(["workspace", "list"]);
    expect([byDefault.exit, JSON.parse(byDefault.stderr).error.code]).toEqual([1, "server_not_running"]);

    expect(JSON.parse((await bench.cli(["session", "list", "--json"])).stdout).sessions).toMatchObject([
      { name: "default", running: false },
      { name: "dev", running: true, socket_path: socket },
    ]);
  });

  test("the command line sets a token silently, exits 1 on a refusal and 2 on bad usage", async () => {
    await using bench = await openBench();
    const ring = (pane: string) =>
      bench.cli(["pane", "report-metadata", pane, "--source", "cli", "--token", "req=a1", "--ttl-ms", "60000"]);
    expect(await ring("w1:p1")).toEqual({ stdout: "", stderr: "", exit: 0 });
    expect((await bench.pane("w1:p1")).tokens).toEqual({ req: "a1" });
    const stale = await ring("w1:p9");
    expect([stale.exit, JSON.parse(stale.stderr).error.code]).toEqual([1, "pane_not_found"]);
    expect((await bench.cli(["pane", "get"])).exit).toBe(2);
  });

  test.each([
    [undefined, ["disabled", "disabled"]],
    ["herdr", ["shown", "busy"]],
    ["system", ["no_foreground_client", "no_foreground_client"]],
  ])("notifications with delivery %p give %p", async (delivery, reasons) => {
    await using bench = await openBench({ config: delivery && `[ui.toast]\ndelivery = "${delivery}"` });
    for (const reason of reasons) {
      expect(await bench.call("notification.show", { title: "Done" })).toMatchObject({
        reason,
        shown: reason === "shown",
      });
    }
    expect(await bench.refusal("notification.show", { title: " " })).toBe("invalid_params");
  });

  test("a restart keeps ids, labels and layout, and loses commands, tokens and old ids", async () => {
    await using bench = await openBench();
    const destination = { type: "tab", tab_id: "w1:t1", split: "down", ratio: 0.7 };
    await bench.call("pane.move", { pane_id: await bench.run("exec cat", "card"), destination });
    await bench.call("workspace.create");
    await bench.call("pane.move", { pane_id: "w2:p1", destination: { type: "new_tab", workspace_id: "w1" } });
    await bench.mark({ k: "v" });
    const before = await bench.pane("w1:p1");

    await bench.herdr.stop();
    expect(existsSync(bench.herdr.socket)).toBe(false);
    await bench.restart();

    const { root } = (await bench.call("layout.export", { tab_id: "w1:t1" })).layout;
    expect(root).toMatchObject({ direction: "down", ratio: 0.7 });
    expect(root.second).toEqual({ type: "pane", pane_id: "w1:p2", label: "card", cwd: bench.home });
    const after = await bench.pane("w1:p1");
    expect(after.tokens).toBeUndefined();
    expect(after.terminal_id).not.toBe(before.terminal_id);
    expect(await bench.refusal("pane.get", { pane_id: "w2:p1" })).toBe("pane_not_found");
    expect(await bench.split("w1:p1")).toBe("w1:p4");
    expect((await bench.call("workspace.create")).workspace.workspace_id).toBe("w2");
  });

  test("a killed server leaves a dead socket, which the next one replaces", async () => {
    await using bench = await openBench();
    await bench.herdr.kill();
    expect(existsSync(bench.herdr.socket)).toBe(true);
    expect(await bench.refusal("ping")).toBe("ECONNREFUSED");
    await bench.restart();
    expect((await bench.call("ping")).type).toBe("pong");
  });
}
