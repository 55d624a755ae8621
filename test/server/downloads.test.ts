import { expect, test } from "bun:test";
import { once } from "node:events";
import { readlinkSync, symlinkSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { localMachine } from "../../src/machine/local/index.ts";
import { RpcError } from "../../src/rpc/frames.ts";
import { downloadsApi } from "../../src/server/api/downloads.ts";
import { grantFile } from "../../src/server/grants/file-grant.ts";
import { Grants } from "../../src/server/grants/grants.ts";
import { Home } from "../support/home.ts";
import { TRUE } from "../support/system.ts";

async function setUp(home: Home) {
  const env = { ...home.env, TAR_OPTIONS: "--dereference" };
  const machine = localMachine({ env, listener: "test", executable: TRUE, warn() {} });
  const server = createServer((request, response) => grants.serve(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const grants = new Grants({ url: new URL(`http://127.0.0.1:${server.address().port}`) });
  const stop = new AbortController();
  home.defer(() => {
    stop.abort();
    server.close();
  });
  const own = grants.of({ id: 1 });
  const { downloads } = downloadsApi({ grants: own, sessionIndex: { sessionsOf: () => ({ machine }) } });
  async function offer(path: string) {
    const stream = downloads.offer({ machine: "local", path }, stop.signal);
    const { value } = await stream.next();
    return { ...value, failure: stream.next().catch((error) => error.message) };
  }
  return { machine, grants: own, offer, signal: stop.signal };
}

const bytesAt = async (address: string) => (await fetch(address)).bytes();

test("a download is an attachment of any size, whatever its type and name", async () => {
  await using home = new Home();
  const { offer } = await setUp(home);
  const response = await fetch((await offer(home.write('é"\n(1).html', "<script>1</script>"))).address);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": "attachment; filename*=UTF-8''%C3%A9%22%0A%281%29.html",
    "content-security-policy": expect.stringMatching(/^sandbox;/),
  });
  expect(await response.text()).toBe("<script>1</script>");
  truncateSync(home.write("large", ""), 33 * 2 ** 20);
  expect((await bytesAt((await offer(home.at("large"))).address)).length).toBe(33 * 2 ** 20);
  expect((await bytesAt((await offer(home.write("empty", ""))).address)).length).toBe(0);
  await expect(offer("/dev/zero")).rejects.toThrow("not a regular file");
  await expect(offer(home.at("absent"))).rejects.toThrow("does not exist");
});

test("a file that shrinks fails its download, and the page learns why", async () => {
  await using home = new Home();
  const { address, failure } = await (await setUp(home)).offer(home.write("log", "long enough"));
  home.write("log", "short");
  await expect(bytesAt(address)).rejects.toThrow();
  expect(await failure).toMatch(/^The download of log failed: .* changed while it was read/);
});

test("a folder's archive keeps odd names, and follows no link", async () => {
  await using home = new Home();
  const folder = "-a\\tb é";
  home.write(`${folder}/new\nline/.hidden`, "kept");
  symlinkSync(home.write("secret", "secret"), home.at(`${folder}/link`));
  const { address, name } = await (await setUp(home)).offer(`${home.at(folder)}/`);
  expect(name).toBe(`${folder}.tar.gz`);
  home.write("out/a.tgz", await bytesAt(address));
  expect(await home.run(["tar", "-xzf", "out/a.tgz", "-C", "out"])).toMatchObject({ code: 0 });
  expect(home.read(`out/${folder}/new\nline/.hidden`)).toBe("kept");
  expect(readlinkSync(home.at(`out/${folder}/link`))).toBe(home.at("secret"));
});

test("an archive that is cut or lacks a file fails, and one whose file was being written does not", async () => {
  await using home = new Home();
  const { machine, offer } = await setUp(home);
  function endWith(code: number | Error, stderr = "") {
    machine.process.run = async function* () {
      yield* [{ stdout: Buffer.from("begun") }, { stderr: Buffer.from(stderr) }];
      if (code instanceof Error) throw code;
      yield { code };
    };
    return offer(home.path);
  }
  for (const [code, stderr, cause] of [
    [new RpcError("closed", "gone"), "", "was lost"],
    [2, "tar: ./a: Cannot open: Permission denied\n", "./a: Cannot open"],
    [1, "tar: ./a: File shrank by 9 bytes; padding with zeros\n", "shrank"],
  ]) {
    const { address, failure } = await endWith(code, stderr);
    await expect(bytesAt(address)).rejects.toThrow();
    expect(await failure).toContain(cause);
  }
  expect((await bytesAt((await endWith(1, "tar: ./a: file changed as we read it\n")).address)).length).toBe(5);
});

test("a player gets the range that it asks for", async () => {
  await using home = new Home();
  const { machine, grants, signal } = await setUp(home);
  const { handler, entry } = await grantFile(
    machine,
    { path: home.write("a.mp4", "0123456789"), purpose: "alone" },
    () => {},
  );
  const address = grants.hold(handler, signal) + entry;
  for (const [Range, ...expected] of [
    ["bytes=2-4", 206, "bytes 2-4/10", "234"],
    ["bytes=8-", 206, "bytes 8-9/10", "89"],
    ["bytes=8-99", 206, "bytes 8-9/10", "89"],
    ["bytes=-3", 206, "bytes 7-9/10", "789"],
    ["bytes=10-", 416, "bytes */10", ""],
    ["bytes=0-1,4-5", 200, null, "0123456789"],
  ]) {
    const response = await fetch(address, { headers: { Range } });
    expect([response.status, response.headers.get("content-range"), await response.text()]).toEqual(expected);
  }
});
