import { afterAll, beforeAll, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { scopeOf } from "../../src/comments/scope.ts";
import { methodsOf } from "../../src/rpc/contract.ts";
import { windowContract } from "../../src/server/api/contract.ts";
import { Home } from "../support/home.ts";
import { PairedWindow, paneAt } from "../support/paired-window.ts";
import { Repository } from "../support/repository.ts";
import { until } from "../support/wait.ts";

const OFFERED = `drafts.drop drafts.keep drafts.read edit.finish edit.read files.check files.list files.read files.watch
  git.follow git.text grants.hold pending.answer pending.attachment ports.openOffered review.earlier review.follow review.put
  review.remove review.send review.show uploads.send window.ping window.world`.split(/\s+/);
const METHODS = methodsOf(windowContract);

const home = new Home();
const machine = "local";
let [phone, laptop]: PairedWindow[] = [];

beforeAll(async () => {
  home.fileDesktop();
  home.write("secret.txt", "hunter2");
  await home.serve();
  [phone, laptop] = await Promise.all([PairedWindow.open(home, {}, { scope: "answer" }), PairedWindow.open(home)]);
});
afterAll(() => home[Symbol.asyncDispose]());

/** The error's code, or `ok` once a call has its result or a stream its first item. */
async function outcome(window: PairedWindow, method: string, params: unknown) {
  const stop = new AbortController();
  const isCall = "result" in METHODS.find((entry) => entry.method === method).spec;
  const reply = isCall ? window.caller.call(method, params) : window.caller.stream(method, params, stop.signal).next();
  return reply
    .then(
      () => "ok",
      ({ code }) => code,
    )
    .finally(() => stop.abort());
}

async function outcomes(window: PairedWindow, calls: [string, unknown][]) {
  const all = await Promise.all(calls.map(([method, params]) => outcome(window, method, params)));
  return calls.map(([method, params], index) => `${method} ${JSON.stringify(params)} ${all[index]}`);
}

async function expectAll(calls: [string, unknown][], code: string) {
  expect(await outcomes(phone, calls)).toEqual(
    calls.map(([name, params]) => `${name} ${JSON.stringify(params)} ${code}`),
  );
}

async function review(...words: string[]) {
  const { id } = (await home.ovvi(["--detach", "review", ...words, "--json"])).json;
  const { payload } = await until(() => phone.world.pending.find((item) => item.id === id), "the review");
  return { id, ...payload, end: () => phone.api.pending.answer({ id, answer: null }) };
}

test("a full device is offered every method, and one that answers only those for items", async () => {
  for (const [window, expected] of [
    [laptop, METHODS.map(({ method }) => method).sort()],
    [phone, OFFERED],
  ] as const) {
    const codes = await Promise.all(METHODS.map(({ method }) => outcome(window, method, 0)));
    expect(new Set(codes).difference(new Set(["invalid", "unknown_method"]))).toEqual(new Set());
    expect(METHODS.flatMap(({ method }, index) => (codes[index] === "invalid" ? method : [])).sort()).toEqual(expected);
  }
});

test.each([
  ["GET", "/", 200],
  ["GET", "/rpc", 404],
  ["GET", "/grant/guess/secret.txt", 404],
  ["PUT", "/upload/guess", 404],
  ["GET", "/secret.txt", 404],
])("%s %s gives a credential of either scope %d", async (method, path, status) => {
  for (const { pass } of [phone, laptop]) {
    const Origin = `http://127.0.0.1:${pass.port}`;
    const headers = { Origin, Authorization: `Bearer ${pass.credential}` };
    expect((await fetch(Origin + path, { method, headers })).status).toBe(status);
  }
});

test("the world of a device that answers has nothing of other cards, notifications or drafts", async () => {
  await home.ovvi(["open", "secret.txt"]);
  await home.ovvi(["notify", "secret news"]);
  await Array.fromAsync(
    laptop.api.drafts.keep(
      { key: "prompt 1", title: "" },
      new AbortController().signal,
      ReadableStream.from(["secret"]),
    ),
  );
  const { id } = (await home.ovvi(["--detach", "ask", "Ship it?", "--json"])).json;
  await until(() => phone.world.pending.length === 1 && laptop.world.drafts.length === 1);
  expect(JSON.stringify([phone.world, phone.panes(paneAt("", { session: "desk" }))])).not.toContain("secret");
  expect(await Array.fromAsync(phone.api.drafts.read({ key: "prompt 1" }, new AbortController().signal))).toEqual([]);
  await phone.api.drafts.drop({ key: "prompt 1" });
  await expectAll(
    [
      ["drafts.keep", { key: "prompt 1", title: "" }],
      ["pending.answer", { id, answer: "yes", draft: "prompt 1" }],
      ["uploads.send", { to: { at: paneAt() }, name: "a", size: 1 }],
      ["files.read", { machine, path: home.at("secret.txt") }],
    ],
    "declined",
  );
  await phone.api.pending.answer({ id, answer: "yes" });
  expect((await home.ovvi(["wait", id])).json.answer).toBe("yes");
  expect(laptop.world.drafts).toHaveLength(1);
});

test("a folder's review shows that folder, and only until it ends", async () => {
  const path = home.write("docs/plan.md", "# Plan\n");
  symlinkSync(home.at("secret.txt"), home.at("docs/link.txt"));
  const { id, at, scope, end } = await review("docs");
  const comment = { id: "1", path, side: "new", text: "Why?" };
  const inside: [string, unknown][] = [
    ...["check", "read", "watch"].map((name) => [`files.${name}`, { machine, path }]),
    ["files.list", { machine, path: home.at("docs/") }],
    ["grants.hold", { machine, path, purpose: "images" }],
    ["review.show", { id }],
    ["review.follow", { scope }],
    ["review.put", { scope, comment }],
    ["uploads.send", { to: { scope }, name: "a", size: 1 }],
  ];
  await expectAll(inside, "ok");
  const secret = home.at("secret.txt");
  const answers = { item: id, verdict: "approved" };
  await expectAll(
    [
      ...[secret, `${home.at("docs")}/../secret.txt`, home.at("docs/link.txt")].flatMap((path) => [
        ["files.read", { machine, path }],
        ["grants.hold", { machine, path, purpose: "page" }],
      ]),
      ["files.read", { machine: "other", path }],
      ["review.follow", { scope: scopeOf(machine, "explorer", secret) }],
      ["review.put", { scope, comment: { ...comment, path: secret } }],
      ["review.send", { scope, note: "typed into the agent" }],
    ],
    "declined",
  );
  expect(phone.panes(at).map(({ id }) => id)).toEqual([at.pane]);
  const card = { kind: "explorer", arg: secret, iid: phone.panes(at)[0].iid };
  await expectAll([["review.send", { scope, note: "", answers, card }]], "bad_argument");

  const held = phone.api.grants.hold(
    { machine, path: home.write("docs/a.png", "x"), purpose: "alone" },
    new AbortController().signal,
  );
  const address = `${(await held.next()).value.base}a.png`;
  expect((await fetch(address)).status).toBe(200);
  await end();
  await Array.fromAsync(held);
  expect((await fetch(address)).status).toBe(404);
  await expectAll(inside, "declined");
  await until(() => phone.panes(at).length === 0, "the card to go");
});

test("a diff's review shows the files that it changes, and no other", async () => {
  const repo = new Repository(home);
  repo.commit({ "é.ts": "1\n", "same.ts": "1\n" });
  repo.write({ "é.ts": "2\n" });
  symlinkSync(home.at("secret.txt"), `${repo.root}link`);
  const { at, end } = await review("git", "repo");
  const text = (path: string): [string, unknown] => ["git.text", { at, path }];
  const inside = [["git.follow", { at }], text("é.ts")];
  await expectAll(inside, "ok");
  await expectAll(
    [text("same.ts"), text("../secret.txt"), ["files.read", { machine, path: `${repo.root}é.ts` }]],
    "declined",
  );
  await expectAll([text("link")], "bad_argument");
  await end();
  await expectAll(inside, "declined");
});
