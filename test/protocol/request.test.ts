import { expect, test } from "bun:test";
import { OvviError } from "../../src/protocol/errors.ts";
import { asksForJson, decodeRequest, encodeRequest } from "../../src/protocol/request.ts";
import { forAll, type Random } from "../support/random.ts";

const requestOf = (random: Random) => ({ cwd: random.text(), argv: random.list(61, () => random.text()) });

/** The error's code, or `ok`. */
function verdict(file: string | Uint8Array) {
  try {
    decodeRequest(Buffer.from(file));
    return "ok";
  } catch (error) {
    if (error instanceof OvviError) return error.code;
    throw error;
  }
}

test("a request is NUL-ended fields", () => {
  expect(encodeRequest({ cwd: "/repo", argv: ["notify", "", "a b"] })).toBe("ovvi-req\x001\0/repo\0notify\0\0a b\0");
});

test("any request reads back as written", () =>
  forAll((random) => {
    const request = requestOf(random);
    expect(decodeRequest(Buffer.from(encodeRequest(request)))).toEqual(request);
  }));

test("a request cut inside a field is usage", () =>
  forAll((random) => {
    const bytes = Buffer.from(encodeRequest(requestOf(random)));
    let cut = random.below(bytes.length);
    while (bytes[cut - 1] === 0) cut--;
    expect(verdict(bytes.subarray(0, cut))).toBe("usage");
  }));

test("a foreign file is usage", () =>
  forAll((random) => expect(verdict(Uint8Array.of(...random.bytes(random.below(200)), 0))).toBe("usage")));

test("a newer version is protocol, whatever follows it, and a version that is no number is usage", () => {
  expect(["2", "10"].map((version) => verdict(`ovvi-req\0${version}\0`))).toEqual(["protocol", "protocol"]);
  for (const version of ["", "0", "-1", "1.0", "one"]) expect(verdict(`ovvi-req\0${version}\0/\0info\0`)).toBe("usage");
});

test("64 fields and 64 KiB fit, and one more of either does not", () => {
  const withFields = (count: number) => encodeRequest({ cwd: "/", argv: Array(count - 3).fill("a") });
  const withBytes = (count: number) => encodeRequest({ cwd: "x".repeat(count - 12), argv: [] });
  const files = [withFields(64), withFields(65), withBytes(65_536), withBytes(65_537)];
  expect(files.map(verdict)).toEqual(["ok", "usage", "ok", "usage"]);
});

test("--json counts among the arguments before a --, also in a request cut short", () => {
  const asks = (fields: string) => asksForJson(Buffer.from(`ovvi-req\x001\0${fields}`));
  const requests = ["/\0info\0--json\0", "/\0--json\0noti", "/\0notify\0--\0--json\0", "--json\0info\0"];
  expect(requests.map(asks)).toEqual([true, true, false, false]);
});
