import { expect, test } from "bun:test";
import { linkSync, lstatSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import {
  birthOf,
  createFile,
  exists,
  modifiedAt,
  namesIn,
  readPlainText,
  readSystemText,
  renameFile,
} from "../../src/client/files.ts";
import { Libc } from "../../src/client/libc.ts";
import { hearWakeUps } from "../../src/machine/local/wake-ups.ts";
import { Home } from "../support/home.ts";
import { until } from "../support/wait.ts";

test("the client's file calls agree with node:fs, and fail with its errors", async () => {
  await using home = new Home();
  const path = home.at("é 界");
  createFile(path, "\ufefftext é", 0o640);
  expect([readPlainText(path, 100), readPlainText(path, 4)]).toEqual(["\ufefftext é", "\ufeffte"]);
  expect(lstatSync(path).mode & 0o777).toBe(0o640);
  expect(modifiedAt(path)).toBeCloseTo(lstatSync(path).mtimeMs, 2);
  expect(birthOf(path)).toEqual({ ino: lstatSync(path).ino, born: Math.floor(lstatSync(path).birthtimeMs / 1000) });
  for (let n = 0; n < 300; n++) createFile(home.at(`a rather long name ${n}`), "");
  expect(namesIn(home.path).sort()).toEqual(readdirSync(home.path).sort());
  expect([namesIn(path), exists(path), exists(`${path}\0x`)]).toEqual([[], true, false]);

  symlinkSync(path, home.at("link"));
  symlinkSync("absent", home.at("dangling"));
  expect(() => readPlainText(home.at("link"), 100)).toThrow("not a regular file");
  expect(() => readPlainText(home.path, 100)).toThrow("not a regular file");
  expect(() => createFile(home.at("dangling"), "")).toThrow("EEXIST");
  expect(() => renameFile(home.at("absent"), path)).toThrow("ENOENT");
  linkSync(path, home.at("twin"));
  expect(() => readPlainText(path, 100)).toThrow("with one link");
});

if (process.platform === "linux") {
  test("Linux has the quick way, which reads a file of /proc whole", async () => {
    expect(Libc.load()).toBeDefined();
    await using child = Bun.spawn(["sleep", "60"], { env: { LONG: "x".repeat(9000) } });
    await until(() => readSystemText(`/proc/${child.pid}/environ`).includes(`LONG=${"x".repeat(9000)}\0`));
  });
}

test("a C library that is absent, or lacks a call as musl does, leaves the work to node:fs", () => {
  expect([Libc.load("libabsent.so"), Libc.load("linux-vdso.so.1")]).toEqual([undefined, undefined]);
});

test("a FIFO passes on the ids that are written to it, and goes when it is closed", async () => {
  await using home = new Home();
  const [path, id, heard] = [home.at("wake"), crypto.randomUUID(), []];
  const fifo = hearWakeUps(path, (id) => heard.push(id));
  for (const text of ["../x\n", `${id}\n`, `${id}\n`]) writeFileSync(path, text);
  await until(() => heard.length === 2);
  fifo.close();
  expect([heard, exists(path)]).toEqual([[id, id], false]);
});

test("with no file watch, a client writes its request's id to the listener's FIFO", async () => {
  await using home = new Home();
  await home.serve(["--desk"], { env: { OVVI_FILE_WATCH: "0" } });
  const [name] = home.list(".cache/ovvi/rpc");
  const heard: string[] = [];
  const fifo = hearWakeUps(home.at(`.cache/ovvi/rpc/${name}`), (id) => heard.push(id));
  home.defer(() => fifo.close());
  const { id } = (await home.ovvi(["--detach", "info", "--json"])).json;
  await until(() => heard.includes(id));
});
