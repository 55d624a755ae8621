import { expect, test } from "bun:test";
import { definition } from "../../../src/cli/service/definition.ts";
import { launchd } from "../../../src/cli/service/launchd.ts";
import { systemd } from "../../../src/cli/service/systemd.ts";
import { Home } from "../../support/home.ts";
import { testWith } from "../../support/needs.ts";

const AWKWARD = `a b %h $USER \${HOME} & <é> o'b "q" \\n`;

for (const folder of ["plain", "a b 100%h & é", AWKWARD]) {
  testWith("systemd-analyze")(`systemd reads the unit for a home named ${folder}`, async () => {
    await using home = new Home();
    const program = home.write(`${folder}/.local/bin/ovvi`, "#!/bin/sh\n", 0o755);
    const env = { HOME: home.at(folder), PATH: "/usr/bin" };
    const verify = ["systemd-analyze", "--user", "verify", home.write("ovvi.service", definition(systemd(env), env))];
    const run = (more = {}) => home.run(verify, { env: { XDG_RUNTIME_DIR: home.path, ...more } });
    expect(await run()).toMatchObject({ code: 0, stdout: "", stderr: "" });

    // At this level it prints the unit as it has understood it.
    const { stdout } = await run({ SYSTEMD_LOG_LEVEL: "debug" });
    expect(stdout).toContain(`Environment: XDG_STATE_HOME=${env.HOME}/.local/state\n`);
    expect(stdout).toContain("KillMode: process\n");
    expect(stdout).toContain("Restart: on-failure\n");
    const words = await home.run(["sh", "-c", `printf '%s\\n' ${/Command Line: (.*)/.exec(stdout)?.[1]}`]);
    expect(words.stdout).toEndWith(`${program}\nserve\n--desk\n`);
  });
}

testWith("python3")("a property list parser reads the agent, with its paths intact", async () => {
  await using home = new Home();
  const env = { HOME: `/Users/${AWKWARD}`, PATH: "/opt/homebrew/bin:.:", XDG_STATE_HOME: "/state" };
  const parse = "import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
  const { json } = await home.run([Bun.which("python3"), "-c", parse], { stdin: definition(launchd(env), env) });
  expect(json).toMatchObject({
    ProgramArguments: [`${env.HOME}/.local/bin/ovvi`, "serve", "--desk"],
    EnvironmentVariables: {
      OVVI_SERVICE: "launchd",
      PATH: `/opt/homebrew/bin:${env.HOME}/.local/bin:/usr/bin:/bin`,
      XDG_STATE_HOME: "/state",
    },
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    AbandonProcessGroup: true,
  });
});

test("a path with a line break is refused", () => {
  const env = { HOME: "/home/a\nb" };
  expect(() => definition(systemd(env), env)).toThrow("control character");
});

test("the service gets the shell's proxy, certificates and key agent, but not an agent that its session has", () => {
  const shell = { https_proxy: "http://proxy:3128", NODE_EXTRA_CA_CERTS: "/ca.pem", SSH_AUTH_SOCK: "/vault" };
  const env = { HOME: "/home/a", API_TOKEN: "secret", ...shell };
  const unit = definition(systemd(env), env);
  for (const line of ["https_proxy=http://proxy:3128", "NODE_EXTRA_CA_CERTS=/ca.pem", "OVVI_SSH_AUTH_SOCK=/vault"])
    expect(unit).toContain(line);
  expect(unit).not.toContain("secret");
  expect(definition(systemd(env), env, { SSH_AUTH_SOCK: "/vault" })).not.toContain("/vault");
  const mac = { ...env, SSH_AUTH_SOCK: "/private/tmp/com.apple.launchd.x/Listeners" };
  expect(definition(launchd(mac), mac)).not.toContain("SSH_AUTH_SOCK");
});
