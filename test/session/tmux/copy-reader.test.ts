import { expect, test } from "bun:test";
import { CopyReader } from "../../../src/session/tmux/copy-reader.ts";

const base64 = (text: string | Uint8Array) => Buffer.from(text).toString("base64");
const osc = (body: string, end = "\x07") => `\x1b]52;${body}${end}`;
const wrapped = (sequence: string) => `\x1bPtmux;${sequence.replaceAll("\x1b", "\x1b\x1b")}\x1b\\`;
const inOctal = (output: string) =>
  output.replace(/[^ -[\]-\uffff]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);

function copiesIn(outputs: Iterable<string>) {
  const found = [];
  const reader = new CopyReader((copy) => found.push(copy));
  for (const output of outputs) reader.read(inOctal(output));
  return found;
}

const TEXT = "\ufeffnaïve 😀\r\n\tline\n";
const BODY = `c;${base64(TEXT)}`;

test.each([
  ["ends in BEL", osc(BODY)],
  ["ends in ST", osc(BODY, "\x1b\\")],
  ["is wrapped for tmux", wrapped(osc(BODY))],
  ["is wrapped and ends in ST", wrapped(osc(BODY, "\x1b\\"))],
  ["names no selection", osc(BODY.slice(1))],
  ["names two selections", osc(`p${BODY}`)],
  ["has no padding", osc(BODY.replace(/=+$/, ""))],
  ["has line breaks in its base64", osc(BODY.replace(/.{8}/g, "$&\r\n"))],
  ["follows one that was cut short", osc("c;YWJj", "") + osc(BODY)],
])("a copy that %s is found, wherever it is split", (_, sequence) => {
  const output = `a\\\x1b[1m${sequence}\x1b[0mb`;
  for (let at = 0; at < output.length; at++)
    expect(copiesIn([output.slice(0, at), output.slice(at)])).toEqual([{ text: TEXT }]);
  expect(copiesIn(output)).toEqual([{ text: TEXT }]);
});

test.each([
  ["a query", osc("c;?")],
  ["an empty copy", osc("c;")],
  ["what is not base64", osc("c;not base64!")],
  ["base64 with padding inside it", osc("c;YQ==YQ==")],
  ["a copy that another sequence cuts short", osc(BODY, "\x1b[0m\x07")],
  ["another OSC", `\x1b]520;${BODY}\x07`],
  ["the text of a printf command", `\\033]52;${BODY}\\007`],
])("%s is ignored, and the next copy is found", (_, output) => {
  expect(copiesIn([output, osc("c;b2s=")])).toEqual([{ text: "ok" }]);
});

test("a copy holds at most 1 MiB of UTF-8, and one that does not fit says so once", () => {
  const ofSize = (size: number) => osc(`c;${base64("x".repeat(size))}`).match(/.{1,4000}/gs);
  expect(copiesIn(ofSize(2 ** 20))).toEqual([{ text: "x".repeat(2 ** 20) }]);
  for (const size of [2 ** 20 + 1, 2 ** 22])
    expect(copiesIn(ofSize(size))).toEqual([{ fault: "The text is larger than 1 MiB." }]);
  expect(copiesIn([osc(`c;${base64(Uint8Array.of(0xff, 0))}`)])).toEqual([{ fault: expect.stringContaining("UTF-8") }]);
});

test("the two sides of a gap in the output are not joined", () => {
  const found = [];
  const reader = new CopyReader((copy) => found.push(copy));
  reader.read(inOctal(osc("c;YWJj", "")));
  reader.interrupt();
  reader.read(inOctal("ZGVm\x07"));
  expect(found).toEqual([{ fault: expect.stringContaining("too fast") }]);
});
