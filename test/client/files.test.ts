import { expect, test } from "bun:test";
import { existsSync, linkSync, lstatSync, symlinkSync, writeFileSync } from "node:fs";
import { createFile, namesIn, readPlainText } from "../../src/client/files.ts";
import { hearWakeUps } from "../../src/machine/local/wake-ups.ts";
import { Home } from "../support/home.ts";
import { until } from "../support/wait.ts";

test("a file is made with its mode, and never through a link", async () => {
  await using home = new Home();
  createFile(home.at("private"), "");
  createFile(home.at("shared"), "", 0o640);
  expect(["private", "shared"].map((name) => lstatSync(home.at(name)).mode & 0o777)).toEqual([0o600, 0o640]);
  symlinkSync("absent", home.at("dangling"));
  expect(() => createFile(home.at("dangling"), "")).toThrow("EEXIST");
  expect([namesIn(home.path).sort(), namesIn(home.at("absent"))]).toEqual([["dangling", "private", "shared"], []]);
});

test("only a regular file with one link is read, and only one byte past its limit", async () => {
  await using home = new Home();
  const path = home.write("é 界", "\ufefftext é");
  expect([readPlainText(path, 100), readPlainText(path, 4)]).toEqual(["\ufefftext é", "\ufeffte"]);
  symlinkSync(path, home.at("link"));
  await home.run(["mkfifo", "fifo"]);
  for (const name of ["link", "fifo", "."])
    expect(() => readPlainText(home.at(name), 100)).toThrow("not a regular file");
  linkSync(path, home.at("twin"));
  expect(() => readPlainText(path, 100)).toThrow("with one link");
});

test("a FIFO passes on the ids that are written to it, and goes when it is closed", async () => {
  await using home = new Home();
  const [path, id, heard] = [home.at("wake"), crypto.randomUUID(), []];
  const fifo = hearWakeUps(path, (id) => heard.push(id));
  for (const text of ["../x\n", `${id}\n`, `${id}\n`]) writeFileSync(path, text);
  await until(() => heard.length === 2);
  fifo.close();
  expect([heard, existsSync(path)]).toEqual([[id, id], false]);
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
