import { appendFileSync, existsSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { Hashes } from "../../src/machine/remote/hashes.ts";
import { Home, OVVI, ROOT } from "./home.ts";
import { SYSTEM_PATH, testWith } from "./needs.ts";
import { ON_MAC } from "./system.ts";

export const testWithSsh = testWith("ssh", "sshd", "ssh-keygen");

const where = (program: string) => Bun.which(program, { PATH: SYSTEM_PATH });

export interface HostOptions {
  /** The login shell. */
  shell?: string;
  /** More lines for the host's entry in the user's ssh config. They win over the usual ones. */
  client?: string;
  /** More lines for sshd's config. */
  server?: string;
  /** A program, with its arguments, that stands between ssh and sshd and is given sshd's command line. */
  through?: string;
  /** False leaves the host without ovvi, so that it gets a real upload, which takes seconds. */
  cached?: boolean;
}

/**
 * A host that `laptop` reaches as `ssh <name>`: the real ssh, with the real sshd as its ProxyCommand, and a home of its
 * own. It is disposed of with the laptop, so make it before starting the listener.
 */
export async function sshHost(laptop: Home, name: string, options: HostOptions = {}) {
  const { shell = "sh", client = "", server = "", through = "", cached = true } = options;
  const host = await bareHost(laptop, cached);
  await prepareClient(laptop);
  // sshd starts the shell of the real account, which hands over to the one under test.
  const login = host.write(
    "login",
    `#!/bin/sh\ncd; export SHELL=${where(shell)}\nexec "$SHELL" -c "$SSH_ORIGINAL_COMMAND"\n`,
    0o755,
  );
  const config = host.write(
    "sshd_config",
    `${server}
HostKey ${laptop.at(".ssh/host")}
AuthorizedKeysFile ${laptop.at(".ssh/key.pub")}
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
SetEnv HOME=${host.path} TMUX_TMPDIR=${host.path}
ForceCommand ${login}
`,
  );
  appendFileSync(
    laptop.at(".ssh/config"),
    `Host ${name}
${client}
ProxyCommand ${through} ${where("sshd")} -i -f ${config} -E ${host.at("sshd.log")}
HostKeyAlias test
IdentityFile ${laptop.at(".ssh/key")}
IdentitiesOnly yes
KexAlgorithms curve25519-sha256
UserKnownHostsFile ${laptop.at(".ssh/known_hosts")}
`,
  );
  return host;
}

/** A host with no ssh, which is quicker. `via` is the command for `--via`. */
export async function viaHost(laptop: Home, cached = true) {
  const host = await bareHost(laptop, cached);
  return Object.assign(host, {
    via: `env -i HOME=${host.path} TMUX_TMPDIR=${host.path} PATH=/usr/bin:/bin SHELL=/bin/sh`,
  });
}

/** Shared by all test files, so that a build is hashed once. */
const hashes = new Hashes({ XDG_STATE_HOME: `${ROOT}/node_modules/.cache` });

/** Where a host keeps the binary under test, from its home. */
export async function cachedBinary() {
  return `.cache/ovvi/bin/ovvi-${await hashes.of(OVVI)}`;
}

async function bareHost(laptop: Home, cached: boolean) {
  const host = new Home();
  laptop.defer(() => host[Symbol.asyncDispose]());
  if (!cached) return host;
  new Hashes(laptop.env).keep(realpathSync(OVVI), await hashes.of(OVVI));
  mkdirSync(host.at(".cache/ovvi/bin"), { recursive: true });
  symlinkSync(OVVI, host.at(await cachedBinary()));
  return host;
}

async function prepareClient(laptop: Home) {
  if (existsSync(laptop.at(".ssh/config"))) return;
  // As root, sshd will not start without it.
  if (process.getuid?.() === 0 && !ON_MAC) mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });
  laptop.write(".ssh/config", "", 0o600);
  for (const key of ["host", "key"]) {
    await laptop.run([where("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", laptop.at(`.ssh/${key}`)]);
  }
  laptop.write(".ssh/known_hosts", `test ${laptop.read(".ssh/host.pub")}`);
  // ssh looks for its config in the account's real home, whatever HOME says.
  laptop.program("ssh", `exec ${where("ssh")} -F "$HOME/.ssh/config" "$@"`);
}
