import { expect, test } from "bun:test";
import { realpathSync, symlinkSync } from "node:fs";
import manifest from "../../package.json";
import { Home, ROOT } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import { serveRegistry } from "../support/registry.ts";

async function succeed(home: Home, argv: string[], cwd?: string) {
  const { code, stderr } = await home.run(argv, { cwd });
  expect(code, stderr).toBe(0);
}

async function installAndUse(home: Home, source: string) {
  await using registry = serveRegistry();
  home.env.PATH = `${home.at(".bun/bin")}:${home.path}:${home.env.PATH}`;
  symlinkSync(process.execPath, home.at("bun"));
  await succeed(home, ["bun", "add", "--global", "--registry", registry.url, source]);
  expect([...registry.asked]).not.toContain("typescript");

  // The first use builds, and must ignore the settings of the agent's repository.
  home.write("repository/bunfig.toml", 'preload = ["./absent.ts"]');
  const version = await home.run(["ovvi", "--version"], { cwd: home.at("repository") });
  expect(version).toMatchObject({ code: 0, stdout: expect.stringMatching(`^ovvi ${manifest.version}\n`), stderr: "" });

  home.fileDesktop();
  await home.serve(["--desk"], { binary: "ovvi" });
  expect((await home.run(["ovvi", "copy"], { stdin: "packed" })).code).toBe(0);
  expect(home.read("clipboard")).toBe("packed");
  const current = realpathSync(home.at(".cache/ovvi/bin/current"));
  expect(current).toStartWith(home.path);
  expect(current).toEndWith("/dist/ovvi");
}

test("a packed tarball installs, serves and answers outside the checkout", async () => {
  await using home = new Home();
  await succeed(home, [process.execPath, "pm", "pack", "--filename", home.at("ovvi.tgz")], ROOT);
  await installAndUse(home, home.at("ovvi.tgz"));
});

testWith("git")("a git URL installs, serves and answers outside the checkout", async () => {
  await using home = new Home();
  // A repository of the files as they are now, committed or not.
  const git = ["git", "--git-dir", home.at("ovvi.git"), "-c", "user.name=t", "-c", "user.email=t@example.com"];
  await succeed(home, [...git, "init", "--bare"]);
  await succeed(home, [...git, "--work-tree", ROOT, "add", "package.json", ...manifest.files], ROOT);
  await succeed(home, [...git, "--work-tree", ROOT, "commit", "--message", "Release"], ROOT);
  await installAndUse(home, `git+file://${home.at("ovvi.git")}`);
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
