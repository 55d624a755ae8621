import { expect, test } from "bun:test";
import { until } from "../../support/wait.ts";
import { openBench } from "./bench.ts";

export function events() {
  test("history is replayed, one event of each type a tick", async () => {
    await using bench = await openBench();
    for (const n of "12345") await bench.mark({ n });
    await bench.call("tab.rename", { tab_id: "w1:t1", label: "last" });

    const began = performance.now();
    const heard = await bench.subscribe("pane.updated", "tab.renamed");
    await until(() => heard.length === 6);
    expect(performance.now() - began).toBeGreaterThan(380);
    expect(heard.map(({ data }) => data.label ?? data.pane.tokens.n)).toEqual(["1", "last", "2", "3", "4", "5"]);
    expect(heard[0].event).toBe("pane_updated");
  });

  test("only the last 512 events of all types are kept", async () => {
    await using bench = await openBench();
    await bench.mark({ early: "lost" });
    const rename = (label: string) => bench.call("tab.rename", { tab_id: "w1:t1", label });
    await rename("lost");
    await rename("oldest");
    for (let batch = 0; batch < 10; batch++) await Promise.all(Array.from({ length: 51 }, () => rename("filler")));
    await bench.mark({ early: null, late: "kept" });

    const heard = await bench.subscribe("tab.renamed", "pane.updated");
    await until(() => heard[1]);
    expect(heard[0].data.label).toBe("oldest");
    expect(heard[1].data.pane.tokens).toEqual({ late: "kept" });
  });

  test("renames, emptied tabs and the contents of a closed tab are not announced", async () => {
    await using bench = await openBench();
    const exiting = await bench.run("exit 3");
    await until(async () => (await bench.refusal("pane.get", { pane_id: exiting })) === "pane_not_found");
    await bench.call("pane.rename", { pane_id: "w1:p1", label: "quiet" });
    const { tab } = await bench.call("tab.create");
    const closing = (await bench.call("tab.create")).root_pane.pane_id;
    await bench.call("tab.close", { tab_id: tab.tab_id });
    await bench.call("pane.close", { pane_id: closing });
    await bench.mark({ k: "v" });

    // Had a silent change been announced, it would be the first of its type.
    const heard = await bench.subscribe("pane.exited", "pane.closed", "tab.closed", "pane.updated");
    await until(() => heard[3]);
    expect(heard.map(({ data }) => data)).toMatchObject([
      { type: "pane_exited", pane_id: exiting },
      { type: "pane_closed", pane_id: closing },
      { type: "tab_closed", tab_id: tab.tab_id },
      { type: "pane_updated", pane: { label: "quiet", tokens: { k: "v" } } },
    ]);
  });

  test("a token is announced when set, cleared or expired, and when repeated only with a TTL", async () => {
    await using bench = await openBench();
    const heard = await bench.subscribe("pane.updated");
    await bench.mark({ a: "1" });
    await bench.mark({ a: "1" });
    await bench.mark({ a: null }, { source: "other" });
    await bench.mark({ t: "1" }, { ttl_ms: 60_000 });
    await bench.mark({ t: "1" }, { ttl_ms: 50 });
    await until(() => heard[4]);
    expect(heard.map(({ data }) => data.pane.tokens)).toEqual([
      { a: "1" },
      undefined,
      { t: "1" },
      { t: "1" },
      undefined,
    ]);
  });

  test("token values are tidied, stale reports ignored and limits enforced", async () => {
    await using bench = await openBench();
    await bench.mark({ long: "x".repeat(100), spaced: " a\tb ", gone: "" }, { seq: 5 });
    await bench.mark({ spaced: "stale" }, { seq: 4 });
    expect((await bench.pane("w1:p1")).tokens).toEqual({ long: "x".repeat(80), spaced: "ab" });

    const many = (prefix: string, length: number) =>
      Object.fromEntries(Array.from({ length }, (_, n) => [prefix + n, "1"]));
    expect(await bench.mark(many("a", 17)).catch(({ code }) => code)).toBe("invalid_metadata_token");
    await bench.mark(many("a", 16));
    expect(await bench.mark(many("b", 15)).catch(({ code }) => code)).toBe("metadata_token_limit");

    await bench.call("workspace.report_metadata", { workspace_id: "w1", source: "test", tokens: { open: "1" } });
    expect((await bench.call("workspace.get", { workspace_id: "w1" })).workspace.tokens).toEqual({ open: "1" });
  });
}
