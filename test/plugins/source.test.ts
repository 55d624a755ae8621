import { expect, test } from "bun:test";
import { homedir } from "node:os";
import { parseSource } from "../../src/plugins/source.ts";
import { OvviError } from "../../src/protocol/errors.ts";
import { forAll } from "../support/random.ts";

test.each([
  ["npm:a", { npm: "a", name: "a" }],
  ["npm:@s/a@^1.2", { npm: "@s/a@^1.2", name: "@s/a" }],
  ["git:example.org/a/b@v1", { git: "https://example.org/a/b", ref: "v1" }],
  ["git:git@example.org:a/b.git", { git: "git@example.org:a/b.git", ref: undefined }],
  ["git:ssh://git@example.org/a@topic/b", { git: "ssh://git@example.org/a", ref: "topic/b" }],
  ["git://example.org/a", { git: "git://example.org/a" }],
  ["git:~/p@v1", { git: `${homedir()}/p`, ref: "v1" }],
  ["git:../a@main", { git: "/absent/a", text: "git:/absent/a@main" }],
])("%s is a source", (word, source) => {
  expect(parseSource(word, "/absent/here")).toMatchObject(source);
});

test.each([
  "",
  "npm:",
  "npm:-g",
  "npm:../a",
  "npm:a@file:..",
  "git:",
  "git:--bare",
  "git:a/b@-b",
  "git:absent",
  "absent",
])("%j is not a source", (word) => expect(() => parseSource(word, "/absent")).toThrow("is not a source"));

test("any word is refused, or is a source with no option in it that means the same from any folder", () =>
  forAll((random) => {
    const pieces = random.list(5, () => random.pick(["a", "@", "/", ":", "-", ".", "v1", "://", random.text(2)]));
    const word = random.pick(["npm:", "git:", "git:a", "a"]) + pieces.join("");
    let source: ReturnType<typeof parseSource>;
    try {
      source = parseSource(word, "/absent/here");
    } catch (error) {
      return expect(error).toBeInstanceOf(OvviError);
    }
    for (const part of Object.values(source)) expect(part ?? "").not.toStartWith("-");
    expect(parseSource(source.text, "/absent/there")).toEqual(source);
  }, 3000));
