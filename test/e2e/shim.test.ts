import { describe, expect, test } from "bun:test";
import { mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import manifest from "../../package.json";
import { Home, OVVI } from "../support/home.ts";

const SHIM = ".cache/ovvi/bin/ovvi";
const CURRENT = ".cache/ovvi/bin/current";
const { version, ovviRevision: revision } = manifest;
const STAMP = `# ovvi-cli 1.${revision}`;

/** Leaves the script and the `current` of another release, as its listener would have. */
function installOther(home, release, stamp) {
  const script = `#!/bin/sh\n${stamp}\necho theirs\n`;
  home.write(SHIM, script, 0o755);
  const binary = home.program("other", `echo "ovvi ${release}"; echo "${stamp}"`);
  symlinkSync(binary, home.at(CURRENT));
  return { script, binary };
}

describe.concurrent("the shim", () => {
  test("runs the client with its arguments whole, also in a home with an awkward name", async () => {
    await using home = new Home();
    const launch = { env: { HOME: home.at("it's $my home") } };
    await home.serve(["--desk"], launch);
    expect(home.read(`it's $my home/${SHIM}`).split("\n").slice(0, 2)).toEqual(["#!/bin/sh", STAMP]);
    const { json } = await home.run([`${launch.env.HOME}/${SHIM}`, "two * words", "--json"], launch);
    expect(json.error.message).toContain('"two * words"');
  });

  // As text, 1.9 sorts after 1.10.
  test.each([
    ["an older release is replaced", "0.0.1", "# ovvi-cli 1.9", "ours", "ours"],
    ["a script with no stamp is replaced", "0.0.1", "# hand-made", "ours", "ours"],
    ["a higher revision is kept", version, "# ovvi-cli 1.1000", "theirs", "theirs"],
    ["a higher protocol is kept", version, "# ovvi-cli 2.1", "theirs", "theirs"],
    ["a newer release with our stamp is kept", "999.0.0", STAMP, "theirs", "theirs"],
    ["another build of our release keeps its script, and gives up current", version, STAMP, "theirs", "ours"],
  ])("%s", async (_name, release, stamp, shim, current) => {
    await using home = new Home();
    const { script, binary } = installOther(home, release, stamp);
    await home.serve();
    if (shim === "theirs") expect(home.read(SHIM)).toBe(script);
    else expect(home.read(SHIM)).toContain(`\n${STAMP}\nunset `);
    expect(realpathSync(home.at(CURRENT))).toBe(current === "theirs" ? binary : realpathSync(OVVI));
  });

  test("works in a deleted folder and with Bun's variables set, and says when its binary is gone", async () => {
    await using home = new Home();
    home.fileDesktop();
    await home.serve();
    const shim = home.at(SHIM);
    const preload = home.write("foreign.js", 'console.log("foreign")');
    const env = { BUN_OPTIONS: `--preload ${preload}`, BUN_BE_BUN: "1" };
    expect((await home.run([shim, "--version"], { env })).stdout).toBe(`ovvi ${version}\n${STAMP}\n`);

    const adrift = (...args) =>
      home.run(["sh", "-c", 'mkdir gone; cd gone; rmdir ../gone; exec "$@"', "sh", shim, ...args, "--json"]);
    expect((await adrift("open", home.write("plan.md", "# Plan"))).code).toBe(0);
    expect((await adrift("open", "etc/passwd")).json.error.message).toContain("folder has been deleted");

    rmSync(home.at(CURRENT));
    symlinkSync(home.at("removed"), home.at(CURRENT));
    const stderr = expect.stringContaining("its binary is gone");
    expect(await home.run([shim, "info"])).toMatchObject({ code: 3, stderr });
    expect(await home.run([shim, "hook", "claude"])).toMatchObject({ code: 0, stdout: "", stderr });
    expect(await home.ovvi(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/FAIL +shim .*binary is gone/),
    });
  });

  test("current moves when its target is gone", async () => {
    await using home = new Home();
    mkdirSync(home.at(".cache/ovvi/bin"), { recursive: true });
    symlinkSync(home.at("removed-by-an-upgrade"), home.at(CURRENT));
    await home.serve();
    expect(realpathSync(home.at(CURRENT))).toBe(realpathSync(OVVI));
  });

  test("that cannot be written is a warning, and requests are still served", async () => {
    await using home = new Home();
    home.write(".cache/ovvi/bin", "a file in the folder's place");
    const listener = await home.serve();
    expect(listener.stdout).toContain("warning: cannot write the shim");
    expect((await home.ovvi(["info"])).code).toBe(0);
  });
});
