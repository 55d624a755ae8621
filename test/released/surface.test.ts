import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { ROOT } from "../support/home.ts";
import { folderOf, RELEASES } from "./fixture.ts";
import { observeSurface } from "./surface.ts";

let current: Awaited<ReturnType<typeof observeSurface>>;
beforeAll(async () => {
  current = await observeSurface();
});

const lost = (before: string[], now: string[]) => before.filter((item) => !now.includes(item));

// Each release kept all that the one before it offered, so the latest stands for them all.
const { version } = RELEASES.at(-1);

describe(`${version}'s`, () => {
  const released = JSON.parse(readFileSync(`${folderOf(version)}/surface.json`, "utf8"));

  for (const part of ["commands", "verbs"]) {
    test.each(Object.entries(released[part]))("%s has its options", (name, flags) => {
      expect(Object.keys(current[part])).toContain(name);
      expect(lost(flags, current[part][name])).toEqual([]);
    });
  }

  test.each(Object.entries(released.runs))(
    "%s: the exit code and JSON fields hold",
    (title, { exit, error, fields }) => {
      const now = current.runs[title];
      expect({ exit: now.exit, error: now.error, lost: lost(fields, now.fields) }).toEqual({ exit, error, lost: [] });
    },
  );

  test.each(Object.entries(released.tools))("MCP tool %s takes its inputs, and needs no more", (name, tool) => {
    expect(Object.keys(current.tools)).toContain(name);
    expect(lost(tool.inputs, current.tools[name].inputs)).toEqual([]);
    expect(lost(current.tools[name].required, tool.required)).toEqual([]);
  });

  test("config keys are accepted, and take effect", () => {
    expect(lost(released.config.keys, current.config.keys)).toEqual([]);
    expect(lost(released.config.effects, current.config.effects)).toEqual([]);
  });
});

test("docs/commands.md lists exactly the JSON fields that each command prints", () => {
  const page = readFileSync(`${ROOT}/docs/commands.md`, "utf8");
  const results = page.split("\n## ").find((section) => section.startsWith("Results"));
  const sorted = (names: string[]) => [...new Set(names)].sort();
  const listed = (command: string) => {
    const cell = results.split(`\n| \`${command}\` |`)[1]?.split("|")[0] ?? "";
    return sorted([...cell.matchAll(/`([\w ]+)`/g)].flatMap(([, names]) => names.split(" ")));
  };
  const printed = (command: string) => {
    const runs = Object.values(current.runs).filter((run) => run.command === command && run.exit === 0);
    if (runs.length === 0) throw new Error(`add a run of ${command} to test/released/runs.ts`);
    return sorted(runs.flatMap(({ fields }) => fields.flatMap((field) => /^(?:\[\])?\.(\w+)/.exec(field)?.[1] ?? [])));
  };
  const table = (fieldsOf: typeof listed) => Object.keys(current.commands).map((name) => `${name}: ${fieldsOf(name)}`);
  expect(table(listed)).toEqual(table(printed));
});
