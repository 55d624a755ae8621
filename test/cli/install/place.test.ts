import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { placeBinaries } from "../../../src/cli/install/place.ts";
import { isOfRelease, releaseMark } from "../../../src/cli/install/platform-binaries.ts";
import { Binaries } from "../../../src/machine/remote/binaries.ts";
import { PLATFORM, REVISION, VERSION } from "../../../src/protocol/release.ts";
import { Home, OVVI } from "../../support/home.ts";

const SHELF = ".local/share/ovvi/binaries";
const [OTHER, THIRD] = ["linux-arm64-musl", "linux-x64-musl"] as const;
const marked = (platform, version = VERSION) => releaseMark({ version, revision: REVISION }, platform);
const sum = (platform, text = marked(platform)) => `${Bun.SHA256.hash(text, "hex")}  ovvi-${platform}\n`;
const place = (home) => placeBinaries(home.write("dist/ovvi", marked(PLATFORM)), home.env).join("\n");
const find = (home, platform) => new Binaries(home.at(".local/bin/ovvi"), home.env, () => {}).find(platform, null);

test("a built binary shows its release and platform without being run", () => {
  const binary = readFileSync(OVVI);
  expect(isOfRelease(binary, { version: VERSION, revision: REVISION }, PLATFORM)).toBe(true);
  expect(isOfRelease(binary, { version: VERSION, revision: REVISION + 1 }, PLATFORM)).toBe(false);
  expect(isOfRelease(binary, { version: VERSION, revision: REVISION }, OTHER)).toBe(false);
});

test("other platforms' binaries go where deploy finds them, and a later install keeps them", async () => {
  await using home = new Home();
  home.write(`dist/ovvi-${OTHER}`, marked(OTHER));
  home.write("dist/SHA256SUMS", sum(OTHER));
  expect(place(home)).toContain(`has ovvi-${OTHER}`);
  placeBinaries(home.write("alone/ovvi", "newer"), home.env);
  expect(home.read(".local/bin/ovvi")).toBe("newer");
  expect(home.read(`${SHELF}/SHA256SUMS`)).toBe(sum(OTHER));
  expect((await find(home, OTHER))?.path).toBe(home.at(`${SHELF}/ovvi-${OTHER}`));
});

test("binaries of another release are neither kept nor taken, and are named", async () => {
  await using home = new Home();
  home.write(`${SHELF}/ovvi-${OTHER}`, marked(OTHER, "0.0.1"));
  home.write(`${SHELF}/SHA256SUMS`, sum(OTHER, marked(OTHER, "0.0.1")));
  home.write(`dist/ovvi-${THIRD}`, marked(THIRD, "0.0.1"));
  const said = place(home);
  expect(said).toMatch(new RegExp(`Removed.*ovvi-${OTHER}`));
  expect(said).toMatch(new RegExp(`Left in.*ovvi-${THIRD}`));
  expect(home.list(SHELF)).toEqual([]);
});

test("a binary that does not match its sum stops the install before any change", async () => {
  await using home = new Home();
  home.write(".local/bin/ovvi", "old");
  home.write(`dist/ovvi-${OTHER}`, `${marked(OTHER)} damaged`);
  home.write("dist/SHA256SUMS", sum(OTHER));
  expect(() => place(home)).toThrow("does not match");
  expect([home.read(".local/bin/ovvi"), home.list(SHELF)]).toEqual(["old", []]);
});

test("an install does not hide damage to a kept binary", async () => {
  await using home = new Home();
  home.write(`${SHELF}/ovvi-${OTHER}`, `${marked(OTHER)} damaged`);
  home.write(`${SHELF}/SHA256SUMS`, sum(OTHER));
  place(home);
  await expect(find(home, OTHER)).rejects.toThrow("does not match");
});

test("it says when ~/.local/bin is off the PATH", async () => {
  await using home = new Home();
  expect(place(home)).not.toContain("PATH");
  home.env.PATH = "/usr/bin";
  expect(place(home)).toContain(`${home.at(".local/bin")} is not on your PATH`);
});
