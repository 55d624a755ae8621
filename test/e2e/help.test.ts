import { describe, expect, test } from "bun:test";
import { findCommand } from "../../src/commands/command.ts";
import { COMMANDS } from "../../src/commands/table.ts";
import { Home } from "../support/home.ts";

describe.concurrent("with no listener", () => {
  test.each([
    [[], "For agents"],
    [["open", "--help"], "usage: ovvi open <what>"],
    [["help", "plugins", "new"], "usage: ovvi plugins new"],
    [["help", "serve"], "usage: ovvi serve"],
  ])("ovvi %j prints its own help", async (words, text) => {
    await using home = new Home();
    expect(await home.ovvi(words)).toMatchObject({ code: 0, stdout: expect.stringContaining(text) });
  });

  test("a slip is named, and a real command still learns that nobody serves it", async () => {
    await using home = new Home();
    expect(await home.ovvi(["opne", "x"])).toMatchObject({ code: 2, stderr: expect.stringContaining("mean `open`") });
    expect(await home.ovvi(["open", "x"])).toMatchObject({ code: 5, stdout: "" });
  });
});

test("a verb's help is the same beside a listener", async () => {
  await using home = await Home.serving();
  const stdout = expect.stringContaining("usage: ovvi wait");
  expect(await home.ovvi(["help", "wait"])).toMatchObject({ code: 0, stdout });
});

test("an unknown command suggests the nearest, if one is near", () => {
  for (const [typed, meant] of Object.entries({ opne: "open", Notify: "notify", reveiw: "review", servic: "service" }))
    expect(() => findCommand(COMMANDS, typed)).toThrow(`did you mean \`${meant}\`?`);
  expect(() => findCommand(COMMANDS, "deploy")).toThrow('"deploy"; `ovvi help`');
});
