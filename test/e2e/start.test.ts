import { expect, test } from "bun:test";
import { Home, ROOT } from "../support/home.ts";
import { trade } from "../support/paired-window.ts";
import { until } from "../support/wait.ts";

const START = [process.execPath, `${ROOT}/scripts/start.ts`];

test.concurrent("with no terminal, `bun start` tours, prints the window's address and leaves nothing", async () => {
  await using home = new Home();
  const { code, stdout } = await home.run(START);
  expect(code).toBe(0);
  expect(stdout).toMatch(/http:\/\/127\.0\.0\.1:\d+\/#code=/);
  expect(home.list(".local")).toEqual([]);
});

test.concurrent("on a terminal, `bun start` opens the window and serves until stopped", async () => {
  await using home = new Home();
  home.program("browser", 'cat "$1" > "$HOME/opened"');
  home.fileDesktop('[[browser]]\nrun = ["browser", "{file}"]');
  let screen = "";
  const child = Bun.spawn(START, { env: home.env, terminal: { data: (_, bytes) => (screen += Buffer.from(bytes)) } });
  home.defer(async () => {
    child.kill();
    await child.exited;
    child.terminal?.close();
  });
  const [, port, code = ""] = await until(() => /:(\d+)\/#code=(\w+)"/.exec(home.read("opened")), "the browser");
  expect(await trade({ port: Number(port), code })).toHaveLength(64);
  await until(() => screen.includes("Serving."), "the tour to end");
  expect((await home.ovvi(["status"])).code).toBe(0);
  await until(async () => (await home.ovvi(["inbox"])).stdout.includes("Back off between retries"), "the review");
  child.kill();
  expect(await child.exited).toBe(0);
  expect((await home.ovvi(["--pane", "desk", "status"])).code).toBe(3);
});
