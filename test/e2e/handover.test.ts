import { expect } from "bun:test";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { trade } from "../support/paired-window.ts";
import { until } from "../support/wait.ts";

const LINUX = process.platform === "linux";

/** Runs `ovvi window`, and gives the address that xdg-open got. */
async function openWindow(home: Home) {
  home.program("xdg-open", 'echo "$@" > "$HOME/opened"');
  await home.serve();
  const verb = home.ovvi(["window"], { env: { DISPLAY: ":0" } });
  const address = (await until(() => home.read("opened"), "the browser")).trim();
  const visit = (headers = {}) => fetch(address, { redirect: "manual", headers });
  const pair = async () => {
    const code = (await visit()).headers.get("Location")?.replace("/#code=", "") ?? "";
    expect(address).not.toContain(code);
    expect((await visit()).status).toBe(404);
    expect(await trade({ port: Number(new URL(address).port), code })).toHaveLength(64);
    expect(await verb).toMatchObject({ code: 0, stdout: "The window is opening in your browser.\n" });
  };
  return { address, visit, pair };
}

testIf(LINUX, "Linux")("the browser gets an address with no code, which works once and through no proxy", async () => {
  await using home = new Home();
  const { address, visit, pair } = await openWindow(home);
  expect(address).toStartWith("http://127.0.0.1:");
  expect((await visit({ "X-Forwarded-For": "127.0.0.1" })).status).toBe(403);
  expect((await visit({ Origin: "http://other.localhost" })).status).toBe(403);
  await pair();
});
