import { expect, test } from "bun:test";
import { listed } from "../../src/commands/command.ts";
import { COMMANDS } from "../../src/commands/table.ts";
import { Home, OVVI } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { until } from "../support/wait.ts";

async function connect(home: Home, env = {}) {
  const client = await connectMcp(home, env);
  const call = async (name: string, input = {}, signal?: AbortSignal) => {
    const result = await client.callTool({ name, arguments: input }, undefined, { signal });
    const value = JSON.parse((result.content as { text: string }[])[0]?.text ?? "");
    expect(result.structuredContent).toEqual(value);
    expect(result.isError === true).toBe("error" in value);
    return value;
  };
  return { client, call };
}

const inbox = async (home: Home) => (await home.ovvi(["inbox", "--json"])).stdout;

test.concurrent("the command table's tools are typed, and answer from the desk outside herdr", async () => {
  await using home = new Home();
  home.fileDesktop();
  await home.serve([]);
  const { client, call } = await connect(home);
  const { tools } = await client.listTools();
  const names = listed(COMMANDS).map(({ name }) => name.replace(" ", "_"));
  expect(tools.map(({ name }) => name)).toEqual([...names, "wait"]);
  const readers = tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name);
  expect(readers).toEqual(["card", "shown", "plugins", "status", "info", "help"]);
  const destroyers = tools.filter(({ annotations }) => annotations?.destructiveHint !== false).map(({ name }) => name);
  expect(destroyers).toEqual(["edit", "copy", "close", "plugins_reload", "plugins_install"]);
  expect(tools.find(({ name }) => name === "open")?.inputSchema).toMatchObject({
    required: ["what"],
    properties: { what: { type: "array" }, tab: { type: "boolean" }, beside: { type: "string" } },
  });

  expect(await call("notify", { title: "--help", body: "--pane=$(id)" })).toMatchObject({ pane: "desk" });
  await until(() => home.read("notified").startsWith("--help|--pane=$(id)|"));
  expect(await call("copy", { text: "--json é\n" })).toEqual({ bytes: 10 });
  expect(home.read("clipboard")).toBe("--json é\n");
  expect((await call("plugins")).items).toContainEqual(expect.objectContaining({ id: "git" }));
  expect(await call("status")).toMatchObject({ session: "desk" });
  expect((await call("card", { pane: "desk:9" })).error.code).toBe("pane_not_found");
  // Only a confined request needs a window for this.
  expect((await call("plugins_new", { name: "clock" })).error.message).toContain("window");
  expect(home.mail()).toEqual([]);
});

test.concurrent("in herdr a call comes from the agent's pane", async () => {
  await using home = new Home();
  const herdr = await home.herdr();
  await home.serve([]);
  const { call } = await connect(home, herdr.inPane().env);
  expect(await call("balance")).toMatchObject({ pane: "w1:p1" });
});

test.concurrent("an unanswered ask gives an id, by which wait collects the answer", async () => {
  await using home = await Home.serving();
  const { call } = await connect(home);
  const { id, pending } = await call("ask", { question: "Which?", choice: ["--fast", "slow"], seconds: 0 });
  expect(pending).toBe(true);
  expect(await call("wait", { id, seconds: 0 })).toEqual({ id, pending: true });
  await until(async () => (await home.ovvi(["answer", "--", id, "--fast"])).code === 0);
  expect(await call("wait", { id })).toEqual({ answer: "--fast", pane: "desk" });
  expect((await call("wait", { id: "../x" })).error.code).toMatch(/usage|bad_argument/);
  expect(home.mail()).toEqual([]);
});

test.concurrent("a cancelled ask removes its files", async () => {
  await using home = await Home.serving();
  const { call } = await connect(home);
  const stop = new AbortController();
  const asked = call("ask", { question: "Still there?" }, stop.signal).catch(() => "cancelled");
  await until(async () => (await inbox(home)).includes("Still there?"));
  expect(home.list(".cache/ovvi/sandbox")).not.toEqual([]);
  stop.abort();
  expect(await asked).toBe("cancelled");
  await until(() => home.mail().length === 0);
});

test.concurrent("a call that nobody has taken is withdrawn when it is cancelled", async () => {
  await using home = new Home();
  const { call } = await connect(home);
  const stop = new AbortController();
  const sent = call("info", {}, stop.signal).catch(() => "cancelled");
  await until(() => home.mail().some((name) => name.endsWith(".req")));
  stop.abort();
  expect(await sent).toBe("cancelled");
  // The server reads in order, so this answer comes after the cancellation.
  await call("status");
  expect(home.mail()).toEqual([]);
});

test.concurrent("input of the wrong shape is refused by name", async () => {
  await using home = new Home();
  const { call } = await connect(home);
  for (const [name, input, fault] of [
    ["notify", {}, "title: it is missing"],
    ["notify", { title: 3 }, "title: Invalid type"],
    ["notify", { title: "a\0b" }, "NUL"],
    ["status", { watch: true }, "watch: there is no such input"],
    ["wait", { id: "x", seconds: 600 }, "seconds"],
  ] as const) {
    expect((await call(name, input)).error).toEqual({ code: "usage", message: expect.stringContaining(fault) });
  }
  expect((await call("checkup")).error.code).toBe("unknown_command");
});

test.concurrent("a malformed line is refused, and the server serves on until its input ends", async () => {
  await using home = new Home();
  const server = Bun.spawn([OVVI, "mcp"], { env: home.env, stdin: "pipe" });
  home.defer(() => server.kill());
  server.stdin.write('{oops\n[1]\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  let output = "";
  for await (const chunk of server.stdout) {
    output += Buffer.from(chunk);
    if (output.includes('"result"')) await server.stdin.end();
  }
  expect(Bun.JSONL.parse(output)).toMatchObject([{ error: { code: -32700 } }, { error: { code: -32600 } }, { id: 1 }]);
  expect(await server.exited).toBe(0);
});
