import { expect, test } from "bun:test";
import { Hashes } from "../../../src/machine/remote/hashes.ts";
import { Home } from "../../support/home.ts";

const FOLDER = ".local/state/ovvi/hashes";
const sum = (text) => Bun.SHA256.hash(text, "hex");

test("a hash outlasts its process, but neither a change to its file nor damage to the record", async () => {
  await using home = new Home();
  const path = home.write("binary", "one");
  const hash = () => new Hashes(home.env).of(path);
  expect(await hash()).toBe(sum("one"));
  const record = `${FOLDER}/${home.list(FOLDER)[0]}`;
  home.write(record, home.read(record).replace(sum("one"), sum("kept")));
  expect(await hash()).toBe(sum("kept"));
  home.write("binary", "another");
  expect(await hash()).toBe(sum("another"));
  home.write(record, home.read(record).slice(9));
  expect(await hash()).toBe(sum("another"));
});

test("a state folder that cannot be written costs only time", async () => {
  await using home = new Home();
  home.write(FOLDER, "a file");
  expect(await new Hashes(home.env).of(home.write("binary", "one"))).toBe(sum("one"));
});
