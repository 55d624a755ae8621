import { expect, test } from "bun:test";
import { readdirSync, utimesSync } from "node:fs";
import { sweep } from "../../src/machine/local/sweep.ts";
import { uploads } from "../../src/machine/local/uploads.ts";
import { quotedPath, spaced } from "../../src/web/upload/insertion.ts";
import { Home } from "../support/home.ts";

test("the sweep takes uploads after a week and drafts after an hour, and nothing else", async () => {
  await using home = new Home();
  const hours = { "0000000a/x": 170, "0000000b/x": 160, "0000000c.part": 2, "0000000d.part": 0, "mine/x": 999 };
  for (const [name, age] of Object.entries(hours)) {
    const time = Date.now() / 1000 - age * 3600;
    utimesSync(home.write(`.cache/ovvi/uploads/${name}`, "").replace(/\/x$/, ""), time, time);
  }
  sweep(home.path);
  expect(readdirSync(home.at(".cache/ovvi/uploads")).sort()).toEqual(["0000000b", "0000000d.part", "mine"]);
});

test("the machine itself refuses a name that leads out of the folder", async () => {
  await using home = new Home();
  const saving = uploads(home.path).save({ name: "../x", size: 0 }, new AbortController().signal);
  await expect(Array.fromAsync(saving)).rejects.toThrow("slash");
});

test("an inserted path is one word to a shell, apart from the text around it", () => {
  const paths = ["/a/b.png", "/a b", "/it's", "/it's $HOME `pwd`", '/"; echo *'];
  const { stdout } = Bun.spawnSync(["sh", "-c", `printf '%s\\n' ${paths.map(quotedPath).join(" ")}`]);
  expect(stdout.toString()).toBe(`${paths.join("\n")}\n`);
  expect([spaced("see", "/a", ""), spaced("", "/a", " b")]).toEqual([" /a ", "/a"]);
});
