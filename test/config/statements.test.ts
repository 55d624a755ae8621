import { expect, test } from "bun:test";
import { parse } from "smol-toml";
import { statementsOf } from "../../src/config/statements.ts";

const STATEMENTS = [
  { text: "\n" },
  { text: "# it's [ a = \"\n" },
  { text: '["t]#"] # [\n' },
  { text: '"a=\\"" = "[\\\\" # \'\n', key: '"a=\\"" ' },
  { text: "b='\\'\n", key: "b" },
  { text: 'c="""\n[x] "" \\""" \\\n#""""\n', key: "c" },
  { text: "d='''\n'' \"[\\'''''\n", key: "d" },
  { text: "e=[ # ]\n[''],\n{ f = \"\" },\n]\n", key: "e" },
];

test("every pair of statements is cut where it was joined, with or without a last line end", () => {
  for (const first of STATEMENTS)
    for (const second of STATEMENTS.filter((other) => other !== first)) {
      const toml = first.text + second.text;
      expect(() => parse(toml)).not.toThrow();
      expect(statementsOf(toml)).toEqual([first, second]);
      if (second.text !== "\n") expect(statementsOf(toml.slice(0, -1))).toEqual([first, second]);
    }
});
