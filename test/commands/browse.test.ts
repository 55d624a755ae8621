import { expect, test } from "bun:test";
import { portsNamedBy } from "../../src/forward/named-ports.ts";
import { InProcess } from "../support/in-process.ts";

const inQuery = (name: string, value: string) => `${name}=${encodeURIComponent(value)}`;
const callback = inQuery("redirect_uri", "http://127.0.0.1:8085/callback");

test.each([
  ["https://example.com/?port=3000&text=localhost:4000", []],
  ["http://localhost:3000/", [3000]],
  ["http://[::1]/", [80]],
  [`https://example.com/authorize?${callback}`, [8085]],
  [`http://localhost:3000/authorize?${callback}&${callback}`, [3000, 8085]],
  [`https://example.com/login?${inQuery("next", `/authorize?${callback}`)}`, [8085]],
  [`https://example.com/?${inQuery("redirect_uri", "http://localhost.example.com:8085/")}`, []],
])("%s names the ports %p", (address, ports) => {
  expect(portsNamedBy(new URL(address))).toEqual(ports);
});

test("browse waits for a click, and neither stores nor announces more of the address than its site", async () => {
  await using home = await InProcess.start();
  const browsing = home.call(["browse", "http://0.0.0.0:8888/lab?token=secret"]);
  const { id, payload } = await home.item();
  expect(payload).toEqual({ site: "http://localhost:8888", ports: [], loopback: true });
  expect(home.services.pending.attachment(id)).toBe("http://localhost:8888/lab?token=secret");
  expect(() => home.services.pending.answerByVerb(id, "opened")).toThrow("takes a click");
  home.services.pending.answer(id, "opened");
  expect(await browsing).toEqual({ code: 0, url: "http://localhost:8888/lab?token=secret", opened: true });
  expect(JSON.stringify(home.notified)).toContain("http://localhost:8888");
  expect(JSON.stringify([home.notified, home.store.journal.from(0, 10)])).not.toContain("secret");
});

test("browse takes only http and https, with no user name", async () => {
  await using home = await InProcess.start();
  for (const address of ["javascript:alert(1)", "file:///etc/hosts", "a.html", "https://bank.example@evil.example/"]) {
    expect(await home.call(["browse", address])).toMatchObject({ code: 1, error: { code: "bad_argument" } });
  }
  expect(home.services.pending.all()).toEqual([]);
});
