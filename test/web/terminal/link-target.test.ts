import { expect, test } from "bun:test";
import { linkTarget } from "../../../src/web/terminal/link-target.ts";

test("a remote machine's name for itself is forwarded, however it is spelled", () => {
  const own = "localhost LOCALHOST. app.localhost 127.0.0.1 127.1 0x7f000001 127.8.0.2 0 [::] [::1] [::ffff:127.0.0.1]";
  for (const host of own.split(" ")) {
    const forwarded = [true, false].map((remote) => linkTarget(`http://${host}:3000/`, remote).forwarded);
    expect(forwarded, host).toEqual([true, false]);
  }
  for (const host of ["example.com", "localhost.example.com", "127.example.com"]) {
    expect(linkTarget(`https://${host}/`, true)).toEqual({ address: `https://${host}/`, forwarded: false });
  }
});

test("a link cannot hide where it leads", () => {
  expect(linkTarget("https://ex\u0430mple.com", false).address).toStartWith("https://xn--");
  for (const text of ["javascript:alert(1)", "file:///notes", "https://example.com@example.org/", "no address"]) {
    expect(linkTarget(text, false)).toBeUndefined();
  }
});
