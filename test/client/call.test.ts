import { expect, test } from "bun:test";
import { Call, type OutgoingRequest } from "../../src/client/call.ts";
import { collect } from "../../src/collect/collect.ts";
import { Mailbox } from "../../src/machine/local/mailbox.ts";
import { PresenceFile } from "../../src/machine/local/presence.ts";
import { Home } from "../support/home.ts";

const DONE = { code: 0, stdout: "done\n", stderr: "" };

/** A call that a listener has taken. */
function taken(home: Home, request: Partial<OutgoingRequest>) {
  const call = new Call({ cwd: "/", argv: ["open"], pane: "desk", ...request }, home.env);
  const mailbox = new Mailbox(home.env.HOME, new PresenceFile(home.env.HOME, "listener"));
  const slot = { mailbox: "rpc", id: call.files.id } as const;
  const ring = mailbox.look(slot)?.ring;
  mailbox.take(slot);
  return { call, mailbox, slot, ring };
}

test("a ring offers a longer wait only when the caller set no timeout", async () => {
  await using home = new Home();
  const figures = [{}, { timeout: 10 }, { argv: ["ask"] }].map((request) => {
    const { ring } = taken(home, request);
    return [ring?.timeout, ring?.longest];
  });
  expect(figures).toEqual([
    ["10", "120"],
    ["10", undefined],
    ["120", undefined],
  ]);
});

test("a listener that is stuck gets no longer wait", async () => {
  await using home = new Home();
  await expect(taken(home, { timeout: 0, longest: 60 }).call.answer()).rejects.toThrow("within 0 s");
  expect(home.mail()).toEqual([]);
});

test("a caller's own timeout is never extended", async () => {
  await using home = new Home();
  const { call, mailbox, slot } = taken(home, { timeout: 0 });
  mailbox.extend(slot);
  await expect(call.answer()).rejects.toThrow("within 0 s");
  expect(home.mail()).toEqual([]);
});

test("an extended call waits on to its longest, and then withdraws", async () => {
  await using home = new Home();
  const { call, mailbox, slot } = taken(home, { timeout: 0, longest: 0.05 });
  mailbox.extend(slot);
  await expect(call.answer()).rejects.toThrow("within 0.05 s");
  mailbox.extend(slot);
  expect(home.mail()).toEqual([]);
});

test("an extended call gets an answer that comes after its timeout", async () => {
  await using home = new Home();
  const { call, mailbox, slot } = taken(home, { timeout: 0, longest: 60 });
  mailbox.extend(slot);
  // A timeout of 0 ends before any timer runs.
  setTimeout(() => mailbox.answer(slot, DONE));
  expect(await call.answer()).toEqual(DONE);
  expect(home.mail()).toEqual([]);
});

test("an extended call can be left standing, and collected by its id", async () => {
  await using home = new Home();
  const { call, mailbox, slot } = taken(home, { timeout: 0, longest: 60 });
  mailbox.extend(slot);
  mailbox.extend(slot);
  expect(await call.answerUnlessExtended()).toBeUndefined();
  mailbox.answer(slot, DONE);
  expect(call.files.isExtended()).toBe(false);
  expect(await collect(slot.id, 0, home.env)).toEqual(DONE);
  expect(home.mail()).toEqual([]);
});
