import { expect, test } from "bun:test";
import { decodeAnswer, encodeExit, errorAnswer, fieldLines, jsonLine } from "../../src/protocol/answer.ts";
import { OvviError } from "../../src/protocol/errors.ts";
import { forAll } from "../support/random.ts";

test("any answer reads back as written", () =>
  forAll((random) => {
    const answer = { code: random.below(256), stdout: random.text(), stderr: random.text() };
    expect(decodeAnswer(encodeExit(answer), answer.stdout)).toEqual(answer);
  }));

test("the exit file is the code, then standard error, and may be the code alone", () => {
  expect(encodeExit({ code: 1, stdout: "out", stderr: "ovvi: no\n" })).toBe("1\novvi: no\n");
  expect(decodeAnswer("2", "")).toEqual({ code: 2, stdout: "", stderr: "" });
});

test.each(["", "\n0\n", "ok\n", "-1\n", "256\n", "1x\n"])("the exit file %j is refused", (file) => {
  expect(() => decodeAnswer(file, "")).toThrow("no exit code");
});

test("an error is exact in JSON, and cannot drive the terminal on standard error", () =>
  forAll((random) => {
    const message = random.text();
    const error = new OvviError("usage", message);
    const { code, stdout, stderr } = errorAnswer(error, true);
    expect([code, JSON.parse(stdout)]).toEqual([2, { error: { code: "usage", message } }]);
    expect(stderr.replace(/[\n\t]/g, "")).toMatch(/^ovvi: \P{Cc}*$/u);
    expect(errorAnswer(error, false)).toEqual({ code, stdout: "", stderr });
  }));

test("JSON is one line with sorted keys at every depth", () =>
  forAll((random) => {
    const keys = [...new Set(random.list(6, () => `k${random.text(3)}`))];
    const nested = (order: string[]) => [{ inner: Object.fromEntries(order.map((key) => [key, key])) }];
    expect(jsonLine(nested(keys))).toBe(`${JSON.stringify(nested(keys.toSorted()))}\n`);
  }));

test("fields print as sorted lines", () => {
  expect(fieldLines({ via: ["inbox", "push"], gone: undefined, notified: true })).toBe(
    "notified: true\nvia: inbox, push\n",
  );
});
