import { afterEach, beforeEach, expect, test } from "bun:test";
import { linkSync, mkdirSync, renameSync, statSync, symlinkSync } from "node:fs";
import { Call } from "../../src/client/call.ts";
import { inPieces } from "../../src/rpc/flow.ts";
import { editApi } from "../../src/server/api/edit.ts";
import { InProcess } from "../support/in-process.ts";

let home: InProcess;
beforeEach(async () => {
  home = await InProcess.start();
});
afterEach(() => home[Symbol.asyncDispose]());

const { signal } = new AbortController();
const api = () => editApi({ ...home.services, store: home.store }).edit;
const bytes = (text: string) => inPieces(Buffer.from(text));
const finish = (id: string, text: string, over?: string | null) =>
  Array.fromAsync(api().finish({ id, over, draft: "typed" }, signal, bytes(text)));

test("Done makes a file that did not exist, also after a restart, and uses up the draft", async () => {
  const edited = home.call(["edit", "+3", "new.txt"]);
  const { id, payload } = await home.item();
  expect(payload).toEqual({ path: home.at("new.txt"), line: 3 });
  home.store.drafts.keep({ key: "typed", title: "Edit" }, "hello\n");
  home.crash();
  await home.listen();
  await finish(id, "hello\n", null);
  expect(await edited).toEqual({ code: 0, path: home.at("new.txt"), saved: true });
  expect([home.read("new.txt"), home.store.drafts.read("typed")]).toEqual(["hello\n", undefined]);
});

test("Done with the same text leaves the file alone, and Cancel is declined", async () => {
  const { ino } = statSync(home.write("todo", "pick\n"));
  const same = home.call(["edit", "todo"]);
  await finish((await home.item()).id, "pick\n");
  expect([(await same).saved, statSync(home.at("todo")).ino]).toEqual([false, ino]);

  const cancelled = home.call(["edit", "todo"]);
  const { id } = await home.item();
  expect(() => home.services.pending.answerByVerb(id, "yes")).toThrow("takes a click");
  home.services.pending.answer(id, null);
  expect(await cancelled).toMatchObject({ code: 1, error: { code: "declined" } });
});

test("a file that changed meanwhile is overwritten only when the person says so", async () => {
  home.write("notes", "first");
  const edited = home.call(["edit", "notes"]);
  const { id } = await home.item();
  const [{ hash }, text] = await Array.fromAsync(api().read({ id }, signal));
  expect(text).toBe("first");
  home.write("notes", "theirs");
  expect(await finish(id, "mine", hash).catch(({ code }) => code)).toBe("changed");
  expect(home.read("notes")).toBe("theirs");
  await finish(id, "mine");
  expect([(await edited).code, home.read("notes")]).toEqual([0, "mine"]);
});

test("nothing is written once the caller has gone", async () => {
  const call = new Call({ cwd: home.path, argv: ["edit", "late"] }, home.env);
  const { id } = await home.item();
  call.files.remove();
  expect(await finish(id, "text").catch(({ message }) => message)).toContain("nothing waits");
  expect(home.list(".")).not.toContain("late");
});

test("the person sees where a link leads, and a link that is made later is not followed", async () => {
  mkdirSync(home.at("work"));
  mkdirSync(home.at("private"));
  symlinkSync(home.at("work"), home.at("link"));
  const edited = home.call(["edit", "link/keys"], { mailboxes: ["sandbox"] });
  const { id, payload } = await home.item();
  expect(payload.path).toBe(home.at("work/keys"));
  renameSync(home.at("work"), home.at("moved"));
  symlinkSync(home.at("private"), home.at("work"));
  expect(await finish(id, "text").catch(({ message }) => message)).toContain("has become a link");
  const write = home.machine.files.write({ path: payload.path, exact: true }, signal, bytes("text"));
  expect(await Array.fromAsync(write).catch(({ code }) => code)).toBe("ELOOP");
  expect(home.list("private")).toEqual([]);
  home.services.pending.answer(id, null);
  await edited;
});

test.each([
  ["rpc", "new"],
  ["sandbox", "old"],
])("an edit from the %s mailbox leaves another hard link with the %s text", async (mailbox, twin) => {
  linkSync(home.write("twin", "old"), home.at("notes"));
  const edited = home.call(["edit", "notes"], { mailboxes: [mailbox] });
  await finish((await home.item()).id, "new");
  expect([(await edited).code, home.read("notes"), home.read("twin")]).toEqual([0, "new", twin]);
});

test("what could not be saved is refused before the person is asked", async () => {
  home.write("binary", new Uint8Array([1, 0, 2]));
  home.write("latin", new Uint8Array([0xe9]));
  for (const [words, code, fault] of [
    [["."], "bad_argument", "not a regular file"],
    [["absent/file"], "bad_argument", "folder does not exist"],
    [["binary"], "bad_argument", "not UTF-8 text"],
    [["latin"], "bad_argument", "not UTF-8 text"],
    [["a", "b"], "usage", "takes one file"],
    [["+3"], "usage", "the file is missing"],
    [[], "usage", "<file> is missing"],
  ] as const) {
    expect((await home.call(["edit", ...words])).error).toEqual({ code, message: expect.stringContaining(fault) });
  }
});
