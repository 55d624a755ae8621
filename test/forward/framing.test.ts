import { expect, test } from "bun:test";
import { refusesFraming } from "../../src/forward/framing.ts";
import { loopbackOrigin } from "../../src/forward/window-origin.ts";

test.each([
  ["", "", false],
  ["SAMEORIGIN", "", true],
  ["ALLOWALL", "", false],
  ["deny", "default-src 'self'", true],
  ["deny", "frame-ancestors *", false],
  ["", "img-src *; frame-ancestors 'self'", true],
  ["", "frame-ancestors 'self' http://127.0.0.1:*", false],
  ["", "frame-ancestors http://127.0.0.1:2001", true],
  ["", "frame-ancestors *, frame-ancestors 'none'", true],
])("X-Frame-Options %p with the policy %p refuses the window: %p", (options, policy, refused) => {
  const headers = new Headers({ "X-Frame-Options": options, "Content-Security-Policy": policy });
  expect(refusesFraming(headers, loopbackOrigin(20_010))).toBe(refused);
});
