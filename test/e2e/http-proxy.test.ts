import { expect, test } from "bun:test";
import { directIfLoopback, noProxyForLoopback } from "../../src/machine/local/no-proxy.ts";
import { Home } from "../support/home.ts";
import { pushServer } from "../support/push-server.ts";

test("HTTP_PROXY gets neither a push to loopback nor doctor's requests", async () => {
  await using home = new Home();
  const [phone, proxy] = [pushServer(home), pushServer(home)];
  const { origin } = new URL(proxy.url);
  Object.assign(home.env, { HTTP_PROXY: origin, http_proxy: origin });
  home.config(phone.setting);
  await home.serve();
  await home.ovvi(["notify", "Built"]);
  expect((await phone.nth(1)).title).toBe("Built");
  await home.ovvi(["doctor"]);
  await phone.nth(2);
  expect(proxy.pushes).toEqual([]);
});

test("only loopback goes past the proxy, and the person's own exceptions stay", () => {
  const direct = ["localhost", "a.localhost", "127.0.0.1", "127.8.0.2", "[::1]"];
  const hosts = [...direct, "ntfy.example", "127.0.0.1.example", "localhost.example"];
  expect(hosts.filter((host) => directIfLoopback(`https://${host}/`).proxy === false)).toEqual(direct);
  expect(noProxyForLoopback({ NO_PROXY: "corp.example" }).no_proxy).toStartWith("corp.example,localhost,127.0.0.1");
  expect(noProxyForLoopback({ no_proxy: "*" }).NO_PROXY).toBe("*");
});

test("every file of the listener that makes a request keeps loopback from the proxy", async () => {
  const files = [...new Bun.Glob("**/*.ts").scanSync({ cwd: `${import.meta.dir}/../../src`, absolute: true })];
  const sources = await Promise.all(
    files
      .filter((file) => !file.includes("/src/web/"))
      .map(async (file) => ({ file, text: await Bun.file(file).text() })),
  );
  const requesters = sources.filter(({ text }) => /"ofetch"|(await|return|=>?) fetch\(/.test(text));
  expect(requesters.length).toBeGreaterThan(0);
  expect(requesters.filter(({ text }) => !text.includes("...directIfLoopback(")).map(({ file }) => file)).toEqual([]);
});
