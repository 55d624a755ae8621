import { describe, expect } from "bun:test";
import { appendFileSync, existsSync, renameSync } from "node:fs";
import { type Home, OVVI } from "../support/home.ts";
import { Laptop, relaysOf } from "../support/laptop.ts";
import { SYSTEM_PATH, testWith } from "../support/needs.ts";
import { descendantsOf, processes } from "../support/process.ts";
import { type HostOptions, sshHost, testWithSsh, viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const SLOW_TEST_MS = 60_000;

async function connectedHost(laptop: Laptop, options?: HostOptions) {
  const host = await sshHost(laptop, "box", options);
  await laptop.listen();
  await laptop.add("box");
  return host;
}

async function expectServed(host: Home) {
  expect((await host.ovvi(["info", "--json"])).json.machine).toBe("box");
}

function cut(host: Home) {
  for (const relay of relaysOf(host)) process.kill(relay, "SIGKILL");
}

/** Gives the way to wake them. One that is left stopped would outlive a failed test. */
function freeze(laptop: Laptop, pids: number[]) {
  const wake = () => {
    for (const { pid } of processes()) if (pids.includes(pid)) process.kill(pid, "SIGCONT");
  };
  laptop.defer(wake);
  for (const pid of pids) process.kill(pid, "SIGSTOP");
  return wake;
}

/** The person's own `ssh box`, which is the master of its connection. Gives a check that it still works. */
async function ownSession(laptop: Laptop, host: Home) {
  const typed = host.write("typed", "ready\n");
  const session = laptop.spawn(["ssh", "box", "while cat typed; do sleep 0.1; done"]);
  await until(() => session.stdout.includes("ready"), "the person's own session");
  return () => {
    appendFileSync(typed, "still here\n");
    return until(() => session.stdout.includes("still here"), "the person's own session");
  };
}

describe.concurrent("over ssh", () => {
  testWithSsh(
    "a frozen relay is given up and replaced",
    async () => {
      await using laptop = new Laptop();
      const host = await connectedHost(laptop);
      const frozen = relaysOf(host);
      freeze(laptop, frozen);
      await until(() => laptop.connections("box") === 2, "the redial", SLOW_TEST_MS);
      expect(laptop.listener.stdout + laptop.listener.stderr).toContain("the machine stopped answering");
      await expectServed(host);
      expect(relaysOf(host).map((relay) => frozen.includes(relay))).toEqual([false]);
    },
    SLOW_TEST_MS,
  );

  for (const [shell, file, greeting] of [
    ["bash", ".bashrc", "printf Welcome; printf Careful >&2"],
    ["fish", ".config/fish/config.fish", "printf Welcome; printf Careful >&2"],
    ["tcsh", ".tcshrc", "printf Welcome"],
  ] as const) {
    testWith(
      "ssh",
      "sshd",
      "ssh-keygen",
      shell,
    )(`a ${shell} login may print a greeting with no newline`, async () => {
      await using laptop = new Laptop();
      const host = await sshHost(laptop, "box", { shell });
      host.write(file, `${greeting}\n`);
      // bash is sure to read its file only when sshd starts it directly.
      host.write("login", host.read("login").replace("cd;", "cd; export BASH_ENV=.bashrc;"));
      expect((await laptop.run(["ssh", "box", "true"])).stdout).toEndWith("Welcome");
      await laptop.listen();
      await laptop.add("box");
      await expectServed(host);
    });
  }

  testWithSsh("the host's entry binds no forward, runs no command and starts no master", async () => {
    await using laptop = new Laptop();
    const host = await connectedHost(laptop, {
      client: `LocalForward ${laptop.at("bound/local")} ${laptop.at("nothing")}
RemoteForward ${laptop.at("bound/remote")} ${laptop.at("nothing")}
ExitOnForwardFailure yes
RemoteCommand touch ${laptop.at("bound/remote-command")}
PermitLocalCommand yes
LocalCommand touch ${laptop.write("bound/nothing", "")}-local-command
RequestTTY force
SessionType none
StdinNull yes
ForkAfterAuthentication yes
IgnoreUnknown UseKeychain
UseKeychain yes
ControlMaster auto
ControlPersist 5
ControlPath ${laptop.at("bound/master")}`,
    });
    await expectServed(host);
    expect(laptop.list("bound")).toEqual(["nothing"]);
  });

  testWithSsh("a host is reached through its ProxyJump, and a killed listener leaves no ssh and no relay", async () => {
    await using laptop = new Laptop();
    const probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
    const { port } = probe;
    probe.stop(true);
    const gate = await sshHost(laptop, "gate");
    const host = await sshHost(laptop, "box", {
      client: `ProxyJump gate\nHostName 127.0.0.1\nPort ${port}`,
      server: `ListenAddress 127.0.0.1:${port}\nPidFile none`,
    });
    const sshd = laptop.spawn([`${Bun.which("sshd", { PATH: SYSTEM_PATH })}`, "-De", "-f", host.at("sshd_config")]);
    await until(() => sshd.stderr.includes("Server listening"));
    await laptop.listen();
    await laptop.add("box");
    await expectServed(host);
    expect(gate.read("sshd.log")).toContain("Accepted publickey");

    const started = [...descendantsOf(laptop.listener.pid).map(({ pid }) => pid), ...relaysOf(host)];
    expect(started.length).toBeGreaterThan(3);
    await laptop.listener.stop("SIGKILL");
    await until(() => !processes().some(({ pid }) => started.includes(pid)));
    expect(host.list(".cache/ovvi/presence")).toEqual([]);
  });

  for (const [how, server, keyStays] of [
    ["beside the person's master when the server has MaxSessions 1", "MaxSessions 1", true],
    ["through the person's master when no new login is let in", "", false],
  ] as const) {
    testWithSsh(`it connects ${how}, and stopping leaves their session alive`, async () => {
      await using laptop = new Laptop();
      const client = `ControlMaster auto\nControlPath ${laptop.at("master")}`;
      const host = await sshHost(laptop, "box", { client, server });
      const stillWorks = await ownSession(laptop, host);
      if (!keyStays) laptop.write(".ssh/key.pub", "");
      await laptop.listen();
      await laptop.add("box");
      await expectServed(host);

      await laptop.listener.stop();
      await until(() => relaysOf(host).length === 0);
      await stillWorks();
    });
  }

  const setPassphrase = (laptop: Laptop, from: string, to: string) =>
    laptop.run(["ssh-keygen", "-p", "-a", "1", "-P", from, "-N", to, "-f", laptop.at(".ssh/key")]);
  const faults = {
    "a locked key": {
      reason: "Permission denied",
      cause: (laptop: Laptop) => setPassphrase(laptop, "", "locked"),
      mend: (laptop: Laptop) => setPassphrase(laptop, "locked", ""),
    },
    "a changed host key": {
      reason: "Host key verification failed",
      cause: (laptop: Laptop) => laptop.write(".ssh/known_hosts", `test ${laptop.read(".ssh/key.pub")}`),
      mend: (laptop: Laptop) => laptop.write(".ssh/known_hosts", `test ${laptop.read(".ssh/host.pub")}`),
    },
  };
  for (const [fault, { reason, cause, mend }] of Object.entries(faults)) {
    testWithSsh(
      `${fault} gets two tries and one notification, even from a quiet ssh, and waits for a retry`,
      async () => {
        await using laptop = new Laptop();
        const counted = (file: string) => laptop.program(`count-${file}`, `printf . >> ${laptop.at(file)}; exec "$@"`);
        const host = await connectedHost(laptop, { client: "LogLevel QUIET", through: counted("logins") });
        const flaky = await viaHost(laptop);
        await laptop.add("flaky", `${counted("dials")} ${laptop.program("line", 'exec "$@"')} ${flaky.via}`);
        await cause(laptop);
        laptop.write("logins", "");
        cut(host);
        await until(() => laptop.read("notified"));
        expect(await laptop.machine("box")).toMatchObject({
          state: "needs_login",
          reason: expect.stringContaining(reason),
        });

        // A network fault is tried again and again in the time that this one is left alone.
        renameSync(laptop.at(".local/bin/line"), laptop.at("line"));
        cut(flaky);
        await until(() => laptop.read("dials").length > 4);
        expect(laptop.read("logins")).toBe("..");
        expect(laptop.read("notified").match(/^.*?\|/gm)).toEqual([
          "box needs a login|",
          "Once that is put right, run: ovvi machine retry box|",
        ]);

        await mend(laptop);
        expect((await laptop.ovvi(["machine", "retry", "box"])).code).toBe(0);
        await expectServed(host);
      },
    );
  }

  testWithSsh("a link that flaps under calls does nothing twice, and shows nothing", async () => {
    await using laptop = new Laptop();
    const host = await connectedHost(laptop);
    const codes: number[] = [];
    for (let flap = 1; flap <= 3; flap++) {
      const before = laptop.read("clipboard");
      const calls = [0, 1, 2, 3].map((n) => host.ovvi(["--pane", "desk", "copy"], { stdin: `<${codes.length + n}>` }));
      await until(() => laptop.read("clipboard") !== before);
      cut(host);
      codes.push(...(await Promise.all(calls)).map(({ code }) => code));
      await laptop.connected("box", flap + 1);
    }
    expect(codes.map((_, n) => laptop.copies(`<${n}>`))).toEqual(codes.map((code) => (code === 0 ? 1 : 0)));
    expect([laptop.read("notified"), relaysOf(host).length]).toEqual(["", 1]);
  });

  testWithSsh("an unknown host key is refused unattended, and can be accepted on a terminal", async () => {
    await using laptop = new Laptop();
    const host = await sshHost(laptop, "box");
    laptop.write(".ssh/known_hosts", "");
    await laptop.listen();
    expect(await laptop.ovvi(["machine", "add", "box"], { detached: true })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("accept the host key"),
    });
    expect(existsSync(host.at(".local/bin/ovvi"))).toBe(false);

    let screen = "";
    const add = Bun.spawn([OVVI, "machine", "add", "box"], {
      env: laptop.env,
      terminal: {
        data(_terminal, bytes) {
          screen += Buffer.from(bytes).toString();
        },
      },
    });
    laptop.defer(() => add.terminal?.close());
    await until(() => screen.includes("continue connecting"));
    add.terminal?.write("yes\n");
    expect(await add.exited).toBe(0);
    await expectServed(host);
  });
});
