import { Database } from "bun:sqlite";
import { afterEach, expect, mock, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import * as promises from "node:fs/promises";
import { signAdHoc, signatureFault } from "../scripts/signature.ts";
import { files } from "../src/machine/local/files.ts";
import { processes } from "../src/machine/local/run.ts";
import { sqlite } from "../src/machine/local/sqlite.ts";
import { tree } from "../src/machine/local/tree.ts";
import { sshFault } from "../src/machine/remote/route.ts";
import { Registry } from "../src/plugins/registry.ts";
import { Home } from "./support/home.ts";
import { until } from "./support/wait.ts";

test("on a Mac, no route to a host names the Local Network permission, and is tried again", () => {
  const complaint = "ssh: connect to host box port 22: No route to host";
  expect(sshFault(complaint, "darwin")).toMatchObject({
    code: "connecting",
    message: expect.stringContaining("Local Network"),
  });
  expect(sshFault(complaint, "linux").message).toBe(complaint);
});

test("on a Mac, a plugin's own folder is not read until the system has let us in", async () => {
  await using home = new Home();
  home.write("Documents/plugin/package.json", "not JSON");
  const folder = home.at("Documents/plugin");
  const registry = new Registry(home.at("plugins"), { trusted: () => [{ folder, source: folder }] }, "darwin");
  expect(registry.scan().broken[0].error).toContain("macOS is asking");
  await until(() => registry.scan().broken[0].error.includes("package.json cannot be read"));
});

/** Plays the system's prompt for that folder, and gives the calls that would have stopped the program until its answer. */
function callsHeldByPrompt(folder: string) {
  const held = [];
  let answered = false;
  const { open } = promises;
  spyOn(promises, "open").mockImplementation(async (path, ...rest) => {
    const file = await open(path, ...rest);
    answered ||= `${path}/`.startsWith(folder);
    return file;
  });
  const blocking = Object.keys(fs).filter((name) => /Sync$|^watch$/.test(name));
  for (const [owner, name] of [
    ...blocking.map((name) => [fs, name]),
    [Bun, "spawn"],
    [Database.prototype, "prepare"],
  ]) {
    const real = owner[name];
    spyOn(owner, name).mockImplementation(function (...args) {
      if (!answered && JSON.stringify([args, this?.filename]).includes(folder.slice(0, -1))) held.push(name);
      return real.apply(this, args);
    });
  }
  return held;
}
afterEach(() => mock.restore());

const local = files("/", true);
const USES = {
  "a look at a file": (root) => local.stat({ path: `${root}db` }),
  "a listing": (root) => local.list({ path: root }),
  "a read": (root) => local.read({ path: `${root}db`, limit: 1 }),
  "a write": (root) => local.write({ path: `${root}db` }),
  "a file's watch": (root, signal) => local.watch({ path: `${root}db` }, signal),
  "a tree's watch": (root, signal) => tree.watch({ root, skip: [] }, signal),
  "a program": (cwd, signal) => processes(process.env).run({ argv: ["true"], cwd }, signal),
  "a query": (root) => sqlite.select({ path: `${root}db`, select: "SELECT 1", values: [], limit: 99 }),
};

test.each(Object.entries(USES))("on a Mac, %s blocks nothing while the system asks about a folder", async (_, use) => {
  await using home = new Home();
  home.write("Documents/db", "");
  const held = callsHeldByPrompt(home.at("Documents/"));
  const work = await use(home.at("Documents/"), new AbortController().signal);
  if (work.next) for await (const _ of work) break;
  expect(held).toEqual([]);
});

test("a binary that is signed anew verifies, until a byte of it changes", () => {
  const binary = Buffer.alloc(10_100);
  binary.writeUInt32LE(3, 16);
  for (const [at, name, offset] of [
    [32, "__TEXT", 0n],
    [104, "__LINKEDIT", 8192n],
  ]) {
    binary.set([0x19, 0, 0, 0, 72], at);
    binary.write(name, at + 8);
    binary.writeBigUInt64LE(offset, at + 40);
  }
  for (const [at, word] of [0x1d, 16, 10_000, 100].entries()) binary.writeUInt32LE(word, 176 + 4 * at);
  expect(signatureFault(binary)).toContain("no signature");
  const signed = signAdHoc(binary);
  expect(signatureFault(signed)).toBeUndefined();
  expect(signed.readBigUInt64LE(104 + 48)).toBe(BigInt(signed.length - 8192));
  signed[9999] ^= 1;
  expect(signatureFault(signed)).toBe("1 of 3 pages do not match their hashes");
});
