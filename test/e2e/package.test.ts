import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { linkSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import manifest from "../../package.json";
import { Home, ROOT } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import type { Result } from "../support/process.ts";
import { serveRegistry } from "../support/registry.ts";

async function succeed(home: Home, argv: string[], cwd?: string) {
  const { code, stderr } = await home.run(argv, { cwd });
  expect(code, stderr).toBe(0);
}

const MODULES = ".bun/install/global/node_modules";
const BINARY = `${MODULES}/${manifest.name}/dist/ovvi`;

const packed = new Home();
const registry = serveRegistry();
packed.defer(() => registry[Symbol.asyncDispose]());
afterAll(() => packed[Symbol.asyncDispose]());

async function install(home: Home, source: string) {
  // The second install then need not fetch and unpack the dependencies again.
  home.env.BUN_INSTALL_CACHE_DIR = packed.at("cache");
  home.env.PATH = `${home.at(".bun/bin")}:${home.path}:${home.env.PATH}`;
  symlinkSync(process.execPath, home.at("bun"));
  await succeed(home, ["bun", "add", "--global", "--registry", registry.url, source]);
  expect([...registry.asked]).not.toContain("typescript");
}

/** All that a build reads: the package's files, each with its hash, and the version of each dependency. */
function buildInputsOf(home: Home) {
  const find = (pattern: string) => [...new Bun.Glob(pattern).scanSync(home.at(MODULES))].sort();
  const own = ["package.json", ...manifest.files].flatMap((name) => [name, `${name}/**`]);
  const paths = [...own.map((name) => `${manifest.name}/${name}`), "*/package.json", "@*/*/package.json"].flatMap(find);
  return paths.map((path) => `${path} ${Bun.hash(home.read(`${MODULES}/${path}`))}`);
}

async function expectToServe(home: Home) {
  home.fileDesktop();
  await home.serve(["--desk"], { binary: "ovvi" });
  expect((await home.run(["ovvi", "copy"], { stdin: "packed" })).code).toBe(0);
  expect(home.read("clipboard")).toBe("packed");
  expect(realpathSync(home.at(".cache/ovvi/bin/current"))).toBe(home.at(BINARY));
}

describe("outside the checkout", () => {
  let firstUse: Result;

  beforeAll(async () => {
    await succeed(packed, [process.execPath, "pm", "pack", "--filename", packed.at("ovvi.tgz")], ROOT);
    await install(packed, packed.at("ovvi.tgz"));
  });

  beforeAll(async () => {
    // The first use builds, and must ignore the settings of the agent's repository.
    packed.write("repository/bunfig.toml", 'preload = ["./absent.ts"]');
    // In a session of its own, as in a terminal, because Linux then shares the processors between it and the suite.
    firstUse = await packed.run(["ovvi", "--version"], { cwd: packed.at("repository"), detached: true });
  });

  test("a packed tarball installs, builds, serves and answers", async () => {
    expect(firstUse).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(`^ovvi ${manifest.version}\n`),
      stderr: "",
    });
    await expectToServe(packed);
  });

  testWith("git")("a git URL installs what the tarball does, and serves and answers", async () => {
    await using home = new Home();
    // A repository of the files as they are now, committed or not.
    const git = ["git", "--git-dir", home.at("ovvi.git"), "-c", "user.name=t", "-c", "user.email=t@example.com"];
    await succeed(home, [...git, "init", "--bare"]);
    await succeed(home, [...git, "--work-tree", ROOT, "add", "package.json", ...manifest.files], ROOT);
    await succeed(home, [...git, "--work-tree", ROOT, "commit", "--message", "Release"], ROOT);
    await install(home, `git+file://${home.at("ovvi.git")}`);

    // The same inputs give the same build, so it is not compiled again.
    const inputs = buildInputsOf(home);
    expect(inputs).toContainEqual(expect.stringMatching(`^${manifest.name}/src/main.ts `));
    expect(inputs).toEqual(buildInputsOf(packed));
    mkdirSync(dirname(home.at(BINARY)));
    linkSync(packed.at(BINARY), home.at(BINARY));
    await expectToServe(home);
  });
});

test.each([
  [["--target", "windows-x64"], "--target is one of linux-x64,"],
  [["--all", "--target", "linux-x64"], "not both"],
  [["--every"], "--every"],
])("the build refuses %j", async (words, reason) => {
  await using home = new Home();
  const built = await home.run([process.execPath, `${ROOT}/scripts/build.ts`, ...words]);
  expect(built).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(reason) });
});
