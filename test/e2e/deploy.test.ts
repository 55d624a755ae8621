import { describe, expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { appendFileSync, copyFileSync, lutimesSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import manifest from "../../package.json";
import { Home, OVVI } from "../support/home.ts";
import { addHost, BIN, machine, untilState, uploadName, wrapper } from "../support/machines.ts";
import { testIf } from "../support/needs.ts";
import { cachedBinary, sshHost, testWithSsh, viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const DAY_S = 24 * 3600;
/** Not the platform that the tests run on. */
const [UNAME, OTHER] =
  process.platform === "darwin" ? ["Linux aarch64", "linux-arm64"] : ["Darwin arm64", "darwin-arm64"];
const NAME = `ovvi-${OTHER}`;
const DATA = ".local/share/ovvi/binaries";

const uploads = (host: Home) => host.list(BIN).filter((name) => /^(ovvi-[0-9a-f]{64}|upload\.)/.test(name));
const sums = (contents: string) => `${Bun.SHA256.hash(contents, "hex")}  ${NAME}\n`;

function age(path: string, seconds: number) {
  lutimesSync(path, Date.now() / 1000 - seconds, Date.now() / 1000 - seconds);
}

/** A host with no ovvi, whose own programs come first on its PATH. */
async function emptyHost(laptop: Home, uname?: string) {
  const host = await viaHost(laptop, false);
  if (uname) host.program("uname", `echo ${uname}`);
  host.program("ldd", "");
  return Object.assign(host, { via: host.via.replace("PATH=", `PATH=${host.at(".local/bin")}:`) });
}

async function failedAdd(laptop: Home, { via }: { via: string }, ...args: string[]) {
  const { code, json } = await machine(laptop, "add", "box", "--via", via, ...args);
  expect([code, (await machine(laptop, "list")).json]).toEqual([1, []]);
  return json.error.message;
}

describe("the real binary", () => {
  testWithSsh("is uploaded once, with a bar", async () => {
    await using laptop = new Home();
    const host = await sshHost(laptop, "devbox", { cached: false });
    const listener = await laptop.serve();
    let screen = "";
    const decoder = new TextDecoder();
    await using terminal = new Bun.Terminal({
      data: (_terminal, bytes) => {
        screen += decoder.decode(bytes, { stream: true });
      },
    });
    expect(await Bun.spawn([OVVI, "machine", "add", "devbox"], { env: laptop.env, terminal }).exited).toBe(0);
    await until(() => screen.includes("devbox is connected"));
    expect(screen).toMatch(/\rUploading to devbox █+░+ \d+ of \d+ MB/);
    expect((await host.run([host.at(".local/bin/ovvi"), "info", "--json"])).json.machine).toBe("devbox");
    const first = host.at(await cachedBinary());
    const { ino } = statSync(first);

    await listener.stop();
    expect(await machine(laptop, "retry", "devbox")).toMatchObject({ code: 0, stderr: "" });
    expect(statSync(first).ino).toBe(ino);
  });

  testWithSsh("is replaced when the listener's changes", async () => {
    await using laptop = new Home();
    const host = await sshHost(laptop, "devbox");
    expect((await machine(laptop, "add", "devbox")).code).toBe(0);
    // It is put there beforehand, which spares a second slow upload.
    const next = laptop.at("next");
    copyFileSync(OVVI, next);
    appendFileSync(next, "another build");
    const name = uploadName(readFileSync(next));
    copyFileSync(next, host.at(`${BIN}/${name}`));
    age(host.at(await cachedBinary()), DAY_S);
    await laptop.serve([], { binary: next });
    await untilState(laptop, "connected");
    expect(realpathSync(host.at(`${BIN}/current`))).toBe(host.at(`${BIN}/${name}`));
    expect(uploads(host)).toEqual([name]);
  });
});

describe.concurrent("an upload", () => {
  test("happens again when the binary changes, or the copy there is damaged", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop);
    const binary = laptop.write("chosen", wrapper("one"));
    expect((await addHost(laptop, "box", host, "--binary", binary)).stderr).toStartWith("Uploading ovvi to box");
    laptop.write("chosen", wrapper("two"));
    expect((await machine(laptop, "retry", "box")).stderr).toStartWith("Uploading");
    host.write(`${BIN}/${uploadName(wrapper("two"))}`, wrapper("two").slice(0, 20));
    expect((await machine(laptop, "retry", "box")).stderr).toStartWith("Uploading");
    expect(host.read("relays")).toBe("one\ntwo\ntwo\n");
  });

  test("that is damaged, cut or interrupted leaves the working binary", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop);
    await addHost(laptop, "box", host, "--binary", laptop.write("chosen", wrapper("one")));
    const working = [uploadName(wrapper("one"))];
    laptop.write("chosen", wrapper("two"));
    const gzip = Bun.which("gzip");
    for (const [script, cause] of [
      [`${gzip} "$@" | sed s/two/tow/`, "the upload arrived damaged"],
      [`head -c 40 | ${gzip} "$@"`, "the upload failed"],
    ] as const) {
      host.program("gzip", script);
      expect((await machine(laptop, "retry", "box")).stderr).toContain(cause);
      await until(() => Bun.deepEquals(uploads(host), working));
    }
    host.program("gzip", 'echo half; touch "$HOME/receiving"; exec sleep 60');
    const retrying = laptop.spawn([OVVI, "machine", "retry", "box"]);
    await until(() => host.list(".").includes("receiving"));
    await retrying.stop("SIGKILL");
    await until(() => Bun.deepEquals(uploads(host), working));
    expect((await host.run([host.at(`${BIN}/${working[0]}`), "--version"])).code).toBe(0);
  });

  for (const [what, script, cause] of [
    ["lacks a library", "echo Error loading libstdc++.so.6 >&2; exit 127", "libstdc++.so.6; install libstdc++"],
    ["dies without a word", "exit 132", "does not run there (exit 132)"],
    ["is another program", "echo hello", "is not an ovvi"],
  ]) {
    test(`of a binary that ${what} names the cause, and leaves nothing`, async () => {
      await using laptop = new Home();
      const host = await emptyHost(laptop);
      expect(await failedAdd(laptop, host, "--binary", laptop.write("bad", `#!/bin/sh\n${script}`))).toContain(cause);
      await until(() => host.list(BIN).length === 0);
    });
  }

  for (const place of [`${BIN}/${NAME}`, ".local/bin/ovvi"]) {
    test(`is spared by a binary put at ~/${place}`, async () => {
      await using laptop = new Home();
      const host = await emptyHost(laptop, UNAME);
      laptop.write(`${DATA}/${NAME}`, wrapper("ours"));
      host.write(place, wrapper("theirs"), 0o755);
      await addHost(laptop, "box", host);
      expect([host.read("relays"), uploads(host)]).toEqual(["theirs\n", []]);
    });
  }

  testIf(process.platform === "linux", "/proc")("is pruned once nothing uses it", async () => {
    await using laptop = new Home();
    const host = await viaHost(laptop);
    const copy = (tag: string, seconds = DAY_S) => {
      age(host.write(`${BIN}/${uploadName(tag)}`, readFileSync("/bin/sh"), 0o755), seconds);
      return uploadName(tag);
    };
    const lease = (binary: string, days: number) => {
      const contents = JSON.stringify({ pid: 2, machine: "m", binary });
      age(host.write(`.cache/ovvi/relays/elsewhere.${days}`, contents), days * DAY_S);
    };
    const [leased, running, fresh] = [copy("leased"), copy("running"), copy("fresh", 0)];
    copy("unused");
    lease(leased, 30);
    lease(copy("abandoned"), 100);
    age(host.write(`${BIN}/upload.1`, "cut off"), DAY_S);
    host.write(`${BIN}/upload.2`, "under way");
    age(host.write(`${BIN}/${NAME}`, "by hand"), DAY_S);
    const shell = Bun.spawn([host.at(`${BIN}/${running}`)], { argv0: "sh", stdin: "pipe" });
    host.defer(() => shell.kill());
    await addHost(laptop, "box", host);
    const ours = (await cachedBinary()).slice(BIN.length + 1);
    expect(host.list(BIN)).toEqual(
      [
        "current",
        "ovvi",
        "ovvi-bell",
        "ovvi-browse",
        "ovvi-edit",
        NAME,
        "upload.2",
        ours,
        leased,
        running,
        fresh,
      ].sort(),
    );
  });
});

describe.concurrent("an upgrade", () => {
  const shared = randomBytes(2_000_000);
  /** A stand-in that is large enough for a patch. As Bun, it first runs `fault`, which finds the script in `$2`. */
  const release = (tag: string, fault = "") =>
    Buffer.concat([
      Buffer.from(wrapper(tag).replace("\n", () => `\n[ -z "$BUN_BE_BUN" ] || { :; ${fault}\n}\n`)),
      shared,
    ]);

  /** From `old`, on a host of another platform, where each whole upload adds a line to `~/whole`. */
  async function upgrade(laptop: Home, old: Buffer, next: Buffer) {
    const host = await emptyHost(laptop, UNAME);
    host.program("gzip", `echo >> "$HOME/whole"; exec ${Bun.which("gzip")} "$@"`);
    host.write(`${BIN}/current`, old, 0o755);
    host.write("whole", "");
    laptop.write(`${DATA}/${NAME}`, next);
    const { stderr } = await addHost(laptop, "box", host);
    expect([host.read("relays"), uploads(host)]).toEqual(["newer\n", [uploadName(next)]]);
    return { stderr, whole: host.read("whole").length };
  }

  test("sends only what the copy there lacks, wherever the rest has moved", async () => {
    await using laptop = new Home();
    const moved = release("newer");
    const next = Buffer.concat([moved.subarray(0, 700_001), randomBytes(1_500_000), shared]);
    expect(await upgrade(laptop, release("old"), next)).toEqual({ stderr: "Uploading ovvi to box (2 MB)\n", whole: 0 });
  });

  for (const [what, fault] of [
    ["cannot list its blocks", "exit 1"],
    ["builds a wrong binary", "case $2 in *Decompress*) echo wrong ;; esac"],
    ["dies on the patch", "case $2 in *Decompress*) exit 1 ;; esac"],
  ]) {
    test(`is sent whole when the copy there ${what}`, async () => {
      await using laptop = new Home();
      expect((await upgrade(laptop, release("old", fault), release("newer"))).whole).toBe(1);
    });
  }
});

describe.concurrent("an ovvi of another revision", () => {
  const OLDER = { version: 1, oldest: 1, release: "0.2.0", capabilities: ["link.hello.v1"] };
  const NEWER = { version: manifest.ovviRevision + 1, release: "9.0.0" };
  const describing = (hello: object) =>
    wrapper("other").replace("\n", `\n[ "$2" != --describe ] || exec echo '${JSON.stringify(hello)}'\n`);

  test.each([OLDER, NEWER])("($release) on the machine is never run, and ours is uploaded beside it", async (hello) => {
    await using laptop = new Home();
    const host = await emptyHost(laptop, UNAME);
    for (const name of [NAME, "current"]) host.write(`${BIN}/${name}`, describing(hello), 0o755);
    expect(await failedAdd(laptop, host)).toContain(`has no ovvi of this release, and there is no ${NAME} here`);
    laptop.write(`${DATA}/${NAME}`, wrapper("ours"));
    await addHost(laptop, "box", host);
    expect([host.read("relays"), host.read(`${BIN}/${NAME}`)]).toEqual(["ours\n", describing(hello)]);
  });

  test("that the person chose is refused by its path", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop);
    const chosen = laptop.write("chosen", describing(OLDER));
    expect(await failedAdd(laptop, host, "--binary", chosen)).toContain(`${chosen} is ovvi 0.2.0, which is older`);
    expect(host.read("relays")).toBe("");
  });

  test("that replaces the listener's own file leaves the machine on the relay that it had", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop, UNAME);
    laptop.write(`${DATA}/${NAME}`, wrapper("ours"));
    await addHost(laptop, "box", host);
    laptop.write(`${DATA}/${NAME}`, describing(NEWER));
    expect((await machine(laptop, "retry", "box")).json).toMatchObject({
      state: "connected",
      version: manifest.version,
    });
    expect(host.read("relays")).not.toContain("other");
  });
});

describe.concurrent("another platform's binary", () => {
  test("is the chosen one, else the one beside the listener's, else the data folder's", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop, UNAME);
    laptop.write(`${DATA}/${NAME}`, wrapper("data"));
    laptop.write(`${DATA}/SHA256SUMS`, sums(wrapper("data")));
    const beside = laptop.write(`dist/${NAME}`, wrapper("beside"));
    const chosen = laptop.write("chosen", wrapper("chosen"));
    laptop.write("SHA256SUMS", sums("another file"));
    copyFileSync(OVVI, laptop.at("dist/ovvi"));
    await laptop.run([laptop.at("dist/ovvi"), "machine", "add", "box", "--via", host.via, "--binary", "chosen"]);
    for (const gone of [chosen, beside]) {
      rmSync(gone);
      await laptop.run([laptop.at("dist/ovvi"), "machine", "retry", "box"]);
    }
    expect(host.read("relays")).toBe("chosen\nbeside\ndata\n");
  });

  test("is refused when the SHA256SUMS beside it disagrees", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop, UNAME);
    for (const folder of [DATA, "own"]) {
      laptop.write(`${folder}/${NAME}`, wrapper("altered"));
      laptop.write(`${folder}/SHA256SUMS`, sums(wrapper("sound")));
    }
    expect(await failedAdd(laptop, host)).toContain(`${DATA}/${NAME} does not match`);
    expect(await failedAdd(laptop, host, "--binary", `own/${NAME}`)).toContain(`own/${NAME} does not match`);
    laptop.write(`${DATA}/SHA256SUMS`, "");
    expect(await failedAdd(laptop, host)).toContain("is not listed in");
    expect(host.list(BIN)).toEqual([]);
  });

  test("is downloaded once from releases_url, and only if its sum is right", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop, UNAME);
    const folder = `/v${manifest.version}`;
    const files = new Map<string, string>();
    using server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch({ url }) {
        const body = files.get(new URL(url).pathname);
        return new Response(body, { status: body ? 200 : 404 });
      },
    });
    laptop.config(`releases_url = "${server.url}v{version}/"`);
    expect(await failedAdd(laptop, host)).toMatch(/cannot download .*404/);
    files.set(`${folder}/SHA256SUMS`, sums(wrapper("released"))).set(`${folder}/${NAME}`, wrapper("altered"));
    expect(await failedAdd(laptop, host)).toContain("does not match its SHA256SUMS");
    expect(laptop.list(`${DATA}/downloads/${manifest.version}`)).toEqual([]);

    files.set(`${folder}/${NAME}`, wrapper("released"));
    await addHost(laptop, "box", host);
    files.clear();
    await machine(laptop, "retry", "box");
    expect(host.read("relays")).toBe("released\nreleased\n");

    // With the download gone and none to be had, what is there still serves.
    rmSync(laptop.at(DATA), { recursive: true });
    expect((await machine(laptop, "retry", "box")).json).toMatchObject({ state: "connected" });
  });

  test("that is nowhere brings the command that builds it", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop, "Linux aarch64");
    host.program("ldd", "echo /lib/ld-musl-aarch64.so.1");
    expect(await failedAdd(laptop, host)).toContain("`bun run build --target linux-arm64-musl`");
  });

  test("is not looked for when the platform is unknown", async () => {
    await using laptop = new Home();
    const host = await emptyHost(laptop, "FreeBSD riscv64");
    expect(await failedAdd(laptop, host)).toContain("that machine is FreeBSD riscv64");
    expect(host.list(".cache")).toEqual([]);
  });
});
