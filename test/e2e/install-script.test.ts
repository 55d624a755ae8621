import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { binaryName, PLATFORMS } from "../../src/protocol/platform.ts";
import { VERSION } from "../../src/protocol/release.ts";
import { Home, OVVI, ROOT } from "../support/home.ts";
import { testWith } from "../support/needs.ts";

const SCRIPT = readFileSync(join(ROOT, "install.sh"), "utf8");
const testWithCurl = testWith("curl");

/** In place of each platform's binary. Its `install` records which one ran. */
const standIn = (name: string) => `#!/bin/sh
[ "$1" = install ] && echo ${name} > "$HOME/installed" || exec "${OVVI}" "$@"
`;

/** A release folder on loopback. Like GitHub's, it answers with a redirect. */
function release(home: Home, binary = standIn) {
  const files = new Map(PLATFORMS.map(binaryName).map((name) => [name, binary(name)]));
  files.set("SHA256SUMS", [...files].map(([name, text]) => `${Bun.SHA256.hash(text, "hex")}  ${name}\n`).join(""));
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/releases/:tag/:name": ({ params }) => Response.redirect(`/stored/${params.name}`),
      "/stored/:name": ({ params }) =>
        new Response(files.get(params.name), { status: files.has(params.name) ? 200 : 404 }),
    },
  });
  home.defer(() => server.stop(true));
  const install = () => home.run(["sh", "-s", `${server.url}releases/v${VERSION}/`], { stdin: SCRIPT });
  return { files, install, address: server.url };
}

function pretend(home: Home, system: string, processor: string, { libc = "glibc", macos = "13.0", rosetta = 0 } = {}) {
  home.program("uname", `[ "$1" = -s ] && echo ${system} || echo ${processor}`);
  home.program("ldd", `echo ${libc}`);
  home.program("sw_vers", `echo ${macos}`);
  home.program("sysctl", `echo ${rosetta}`);
}

testWithCurl("install.sh picks each platform's binary, and suggests a releases_url", async () => {
  await using home = new Home();
  const { install, address } = release(home);
  for (const [platform, system, processor, traits] of [
    ["linux-x64", "Linux", "x86_64", {}],
    ["linux-arm64", "Linux", "aarch64", {}],
    ["linux-x64-musl", "Linux", "x86_64", { libc: "ld-musl" }],
    ["linux-arm64-musl", "Linux", "aarch64", { libc: "ld-musl" }],
    ["darwin-arm64", "Darwin", "arm64", {}],
    ["darwin-x64", "Darwin", "x86_64", {}],
    ["darwin-arm64", "Darwin", "x86_64", { rosetta: 1 }],
  ] as const) {
    pretend(home, system, processor, traits);
    expect((await install()).stdout).toContain(`releases_url = "${address}releases/v{version}"`);
    expect(home.read("installed")).toBe(`ovvi-${platform}\n`);
  }
  expect(home.list(".")).toEqual([".local", "installed"]);
});

testWithCurl("install.sh installs nothing that it cannot check or run", async () => {
  await using home = new Home();
  const { files, install } = release(home, (name) => (name.endsWith("musl") ? "#!/bin/sh\nexit 127\n" : standIn(name)));
  const refuses = async (reason: string) => {
    expect(await install()).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
    expect(home.list(".")).toEqual([".local"]);
  };
  pretend(home, "FreeBSD", "amd64");
  await refuses("this computer is FreeBSD amd64");
  pretend(home, "Darwin", "arm64", { macos: "12.7.6" });
  await refuses("needs macOS 13");
  pretend(home, "Linux", "x86_64", { libc: "ld-musl" });
  await refuses("apk add libstdc++");
  pretend(home, "Linux", "x86_64");
  files.set("ovvi-linux-x64", standIn("altered"));
  await refuses("does not match its SHA256SUMS");
  files.delete("ovvi-linux-x64");
  await refuses("cannot download");
  files.set("SHA256SUMS", "<html>Sign in</html>");
  await refuses("does not list ovvi-linux-x64");
});

test("install.sh asks for an address when it has none", async () => {
  await using home = new Home();
  expect(await home.run(["sh"], { stdin: SCRIPT })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("usage:"),
  });
});
