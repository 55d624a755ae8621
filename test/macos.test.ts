import { expect, test } from "bun:test";
import { signAdHoc, signatureFault } from "../scripts/signature.ts";
import { faultOf } from "../src/machine/remote/route.ts";
import { Registry } from "../src/plugins/registry.ts";
import { Home } from "./support/home.ts";
import { until } from "./support/wait.ts";

test("on a Mac, no route to a host names the Local Network permission, and is tried again", () => {
  const complaint = "ssh: connect to host box port 22: No route to host";
  expect(faultOf(complaint, "darwin")).toMatchObject({
    code: "connecting",
    message: expect.stringContaining("Local Network"),
  });
  expect(faultOf(complaint, "linux").message).toBe(complaint);
});

test("on a Mac, a plugin's own folder is not read until the system has let us in", async () => {
  await using home = new Home();
  home.write("Documents/plugin/package.json", "not JSON");
  const folder = home.at("Documents/plugin");
  const registry = new Registry(home.at("plugins"), { trusted: () => [{ folder, source: folder }] }, "darwin");
  expect(registry.scan().broken[0].error).toContain("macOS is asking");
  await until(() => registry.scan().broken[0].error.includes("package.json cannot be read"));
});

test("what reaches an agent's paths makes no synchronous call", async () => {
  for (const name of ["files", "tree", "run", "sqlite"]) {
    const source = await Bun.file(`${import.meta.dir}/../src/machine/local/${name}.ts`).text();
    expect(source).not.toMatch(/\wSync\b/);
    expect(source).toContain("await awaitPermission(");
  }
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
