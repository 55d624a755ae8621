import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { scopeOf } from "../../../src/comments/scope.ts";
import type { UploadDestination } from "../../../src/server/api/uploads.ts";
import type { Home } from "../../support/home.ts";
import { Laptop, relaysOf } from "../../support/laptop.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { viaHost } from "../../support/ssh.ts";
import { grantUpload, upload } from "../../support/upload.ts";
import { until } from "../../support/wait.ts";

describe("files for the agent", () => {
  let laptop: Laptop;
  let host: Home & { via: string };
  let window: PairedWindow;
  let to: UploadDestination;
  const folder = () => host.at(".cache/ovvi/uploads");
  const kept = () => host.list(".cache/ovvi/uploads");
  const failure = (work: Promise<unknown>) => work.then(String, (error) => error.message);

  beforeEach(async () => {
    laptop = new Laptop();
    [host] = await Promise.all([viaHost(laptop), laptop.listen()]);
    [window] = await Promise.all([PairedWindow.open(laptop), laptop.add("box", host.via)]);
    to = { scope: scopeOf((await until(() => window.world.machines[1])).id, "explorer", "/") };
  });
  afterEach(() => laptop[Symbol.asyncDispose]());

  /** An upload whose first bytes are on the host's disk, and whose rest never comes. */
  async function halfway() {
    const grant = await grantUpload(window, to, "half.bin", 2 * 2 ** 20);
    void grant.put(new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(2 ** 20)) }));
    await until(() => kept().some((name) => name.endsWith(".part") && statSync(`${folder()}/${name}`).size), "a draft");
    return grant;
  }

  test("an image that the agent cannot read arrives with a note that says so", async () => {
    const stdin = JSON.stringify({ hook_event_name: "SessionStart", session_id: "one", cwd: host.path });
    await host.ovvi(["hook", "claude"], { stdin });
    const grant = await grantUpload(window, { agent: (await until(() => window.world.agents[0])).id }, "IMG_1.HEIC", 1);
    const [note] = await Promise.all([grant.note(), grant.put("x")]);
    expect([note, kept().length]).toEqual([expect.stringContaining("claude cannot read HEIC images."), 1]);
  });

  test("a file arrives whole and private, and one of the same name overwrites nothing", async () => {
    const bytes = Buffer.from(Array.from({ length: 700_000 }, (_, at) => at % 251));
    const first = await upload(window, to, "a b.png", new Blob([bytes]));
    const second = await upload(window, to, "a b.png", new Blob([]));
    expect(first).toStartWith(folder());
    expect([first, second].map((path) => basename(path))).toEqual(["a b.png", "a b.png"]);
    expect([readFileSync(first).equals(bytes), statSync(second).size]).toEqual([true, 0]);
    expect([folder(), first].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test("an answer's file goes to the machine that asks, while the question is open", async () => {
    const asking = host.ovvi(["ask", "Which logo?", "--text"]);
    const { id } = await until(() => window.world.pending[0]);
    expect(await upload(window, { item: id }, "logo.svg", new Blob(["<svg/>"]))).toStartWith(folder());
    await window.api.pending.answer({ id, answer: "This" });
    await asking;
    expect(await failure(grantUpload(window, { item: id }, "late", 1))).toContain("answered or withdrawn");
  });

  test("an address takes one request, from the window's origin", async () => {
    const grant = await grantUpload(window, to, "once", 2);
    expect(await grant.put("no", "http://localhost:1")).toBe(403);
    expect((await Promise.all([grant.put("ok"), grant.path()]))[0]).toBe(204);
    expect(await grant.put("no")).toBe(404);
  });

  test("a bad name, a wrong size and a file too large for the disk leave nothing", async () => {
    for (const name of ["../x", "a\nb", "..", "", "a\\'b", "é".repeat(128)])
      expect(await failure(grantUpload(window, to, name, 1))).toContain("name");
    const faults = { 2: "more than its 2 bytes", 4: "only 3 of its 4 bytes", [2 ** 52]: "the disk of box has no room" };
    for (const [size, fault] of Object.entries(faults)) {
      const grant = await grantUpload(window, to, "x", Number(size));
      void grant.put("abc");
      expect(await failure(grant.path())).toContain(fault);
    }
    expect(kept()).toEqual([]);
  });

  test("a cancel and a cut link leave nothing, and removing the machine takes the folder", async () => {
    (await halfway()).cancel();
    await until(() => kept().length === 0, "the draft to go");
    const grant = await halfway();
    process.kill(relaysOf(host)[0]);
    expect(await failure(grant.path())).toBe("the link to box was cut");
    await until(() => kept().length === 0, "the draft to go");
    await laptop.connected("box", 2);
    await laptop.ovvi(["machine", "remove", "box"]);
    expect(existsSync(folder())).toBe(false);
  });
});
