import { expect, test } from "bun:test";
import { lstatSync, rmSync, symlinkSync } from "node:fs";
import { readOnlyBut, testInBubblewrap } from "../support/bubblewrap.ts";
import { Home, OVVI } from "../support/home.ts";
import { age, deskRing, requestOf, Slot } from "../support/slot.ts";
import { until } from "../support/wait.ts";

const SANDBOX = ".cache/ovvi/sandbox";

/** A seccomp program that fails every `connect()` with EPERM. */
function denyConnect() {
  const connect = process.arch === "arm64" ? 203 : 42;
  const [LOAD, JUMP_IF_EQUAL, RETURN, EPERM, ALLOW] = [0x20, 0x15, 0x06, 0x0005_0001, 0x7fff_0000];
  const elseSkipOne = 1 << 24;
  const program = [LOAD, 0, JUMP_IF_EQUAL | elseSkipOne, connect, RETURN, EPERM, RETURN, ALLOW];
  return new Uint8Array(new Uint32Array(program).buffer);
}

/** Runs ovvi as an agent's sandbox does: no sockets, and no writes but to the folders granted. */
function confined(home, granted, args, launch = {}) {
  home.write("filter", denyConnect());
  const grants = granted.flatMap((folder) => ["--bind", home.at(folder), home.at(folder)]);
  const sandbox = readOnlyBut(...grants, "--seccomp", "3");
  return home.run(["sh", "-c", 'exec "$@" 3< filter', "sh", ...sandbox, OVVI, ...args], launch);
}

testInBubblewrap("calls work with only sandbox/ writable and every connect refused", async () => {
  await using home = new Home();
  home.fileDesktop();
  await home.serve();
  expect((await confined(home, [SANDBOX], ["copy", "--json"], { stdin: "from inside" })).json).toEqual({ bytes: 11 });
  expect(home.read("clipboard")).toBe("from inside");
  expect((await confined(home, [SANDBOX], ["status"])).code).toBe(0);
  expect(home.mail()).toEqual([]);
  const piped = await confined(home, [SANDBOX], ["open", "-", "--json"], { stdin: "piped inside" });
  expect(await Bun.file(piped.json.arg).text()).toBe("piped inside");
  // The filter does bite: a second listener cannot ask the first for its pid.
  const second = await confined(home, [".local/state"], ["serve"]);
  expect(second.stderr).toMatch(/already running on \S+; /);
  for (const verb of [["window"], ["machine", "list"], ["answer", "1", "yes"], ["log", "--follow"]]) {
    const refused = await confined(home, [".local/state"], verb);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("outside the sandbox") });
  }
});

testInBubblewrap("a read-only home exits 5 naming the one folder to allow", async () => {
  await using home = await Home.serving();
  const { code, json } = await confined(home, [], ["info", "--json"]);
  expect([code, json.error.code]).toEqual([5, "no_herdr"]);
  expect(json.error.message).toEndWith(`allow writes to ${home.at(SANDBOX)}`);
  expect(json.error.message).not.toContain("serve");
});

test("the client turns to sandbox/ when it cannot write rpc/", async () => {
  await using home = new Home();
  home.write(".cache/ovvi/rpc", "a file in the folder's place");
  const call = home.ovvi(["--pane", "desk", "info"]);
  (await Slot.posted(home, "sandbox")).reply("0\n", "answered\n");
  expect(await call).toMatchObject({ code: 0, stdout: "answered\n" });
  expect(home.list(SANDBOX)).toEqual([]);
});

test("a mailbox that cannot be made exits 5 naming the folder to allow", async () => {
  await using home = new Home();
  home.write(".cache", "a file in the folder's place");
  const result = await home.ovvi(["--pane", "desk", "info"]);
  expect(result).toMatchObject({ code: 5, stderr: expect.stringContaining(home.at(SANDBOX)) });
});

test("a link in the place of sandbox/ is replaced, and its target is left as it was", async () => {
  await using home = await Home.serving();
  const [fresh, old] = [crypto.randomUUID(), crypto.randomUUID()];
  home.write(`outside/${fresh}.ring`, deskRing());
  home.write(`outside/${fresh}.req`, requestOf("info"));
  age(home.write(`outside/${old}.out`, ""), 3700);
  const before = home.list("outside");
  // Tried again if the listener remakes the folder between the two steps.
  await until(() => {
    rmSync(home.at(SANDBOX), { recursive: true });
    symlinkSync(home.at("outside"), home.at(SANDBOX));
    return true;
  });
  await until(() => lstatSync(home.at(SANDBOX)).isDirectory());
  expect((await new Slot(home, "sandbox").post(requestOf("info")).answer()).code).toBe(0);
  expect(home.list("outside")).toEqual(before);
});
