import { beforeAll, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { scopeOf } from "../../src/comments/scope.ts";
import { methodsOf } from "../../src/rpc/contract.ts";
import { windowContract } from "../../src/server/api/contract.ts";
import { sharedLaptop } from "../support/laptop.ts";
import { PairedWindow, paneAt } from "../support/paired-window.ts";
import { Repository } from "../support/repository.ts";
import { until } from "../support/wait.ts";

const OFFERED = `agents.seen agents.send
  diff.bytes diff.follow diff.lines diff.text
  drafts.drop drafts.keep drafts.read edit.finish edit.read files.check files.list files.read files.watch
  grants.hold messages.answer messages.discard messages.takeBack messages.text
  pending.answer pending.attachment ports.openOffered review.earlier review.follow review.put
  review.remove review.resolve review.send review.show review.standings uploads.send window.ping window.world`.split(
  /\s+/,
);
const METHODS = methodsOf(windowContract);

const home = sharedLaptop();
const machine = "local";
let [phone, laptop]: PairedWindow[] = [];

beforeAll(async () => {
  home.write("secret.txt", "hunter2");
  [phone, laptop] = await Promise.all([PairedWindow.open(home, {}, { scope: "answer" }), PairedWindow.open(home)]);
});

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

test("a full device is offered every method, and one that answers only those for items and replies", async () => {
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

test("what a device typed stays readable when its item ends", async () => {
  const { id } = (await home.ovvi(["--detach", "ask", "Why?", "--text", "--json"])).json;
  const [key, { signal }] = [`answer ${id}`, new AbortController()];
  await until(() => phone.world.pending.length === 1);
  await Array.fromAsync(phone.api.drafts.keep({ key, title: "" }, signal, ReadableStream.from(["Because"])));
  await laptop.api.pending.answer({ id, answer: "First" });
  expect(JSON.stringify(await Array.fromAsync(phone.api.drafts.read({ key }, signal)))).toContain("Because");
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

/** A comment on a guess at the file's first line. */
function guess(scope: string, path: string): [string, unknown] {
  const anchor = anchorAt(splitLines("guess"), 1, 1);
  return ["review.put", { scope, comment: { id: path.slice(-20), path, side: "new", anchor, text: "Is it?" } }];
}

test("a diff's review shows the files that it changes, and no other", async () => {
  const repo = new Repository(home);
  repo.commit({ "é.ts": "1\n", "same.ts": "1\n" });
  repo.write({ "é.ts": "2\n" });
  symlinkSync(home.at("secret.txt"), `${repo.root}link`);
  const { at, scope, end } = await review("git", "repo");
  const text = (path: string): [string, unknown] => ["diff.text", { at, path }];
  const inside = [["diff.follow", { at }], text("é.ts"), guess(scope, `${repo.root}é.ts`)];
  await expectAll(inside, "ok");
  await expectAll(
    [text("same.ts"), text("../secret.txt"), ["files.read", { machine, path: `${repo.root}é.ts` }]],
    "declined",
  );
  const [, asked] = guess(scope, `${repo.root}é.ts`);
  const inCommit = {
    ...asked.comment,
    side: "old",
    origin: { commit: repo.git("rev-parse", "HEAD"), path: `${repo.root}same.ts` },
  };
  await expectAll([guess(scope, `${repo.root}same.ts`), ["review.put", { scope, comment: inCommit }]], "declined");
  await expectAll([text("link")], "bad_argument");
  await end();
  await expectAll(inside, "declined");
});

const reads = (folder: string, paths: string[]): [string, unknown][] =>
  paths.flatMap((path) =>
    ["check", "read", "watch"].map((name) => [`files.${name}`, { machine, path: folder + path }]),
  );

async function listed(path: string) {
  const { entries, withheld } = await phone.api.files.list({ machine, path });
  return { names: entries.map(({ name }) => name).sort(), withheld };
}

/** Writes each file with its text, and makes the folder a repository that has them all but the ignored. */
async function project(folder: string, files: Record<string, string>, isRepository = true) {
  for (const [path, text] of Object.entries(files)) home.write(`${folder}/${path}`, text);
  if (isRepository) await home.run(["sh", "-c", "git init -q && git add -A"], { cwd: home.at(folder) });
  return `${home.at(folder)}/`;
}

/** Gives those of the paths that a grant on the document serves, when they are asked for in turn. */
async function served(window: PairedWindow, path: string, purpose: string, paths: string[]) {
  const stop = new AbortController();
  const { base } = (await window.api.grants.hold({ machine, path, purpose }, stop.signal).next()).value;
  const found = [];
  for (const each of paths) if ((await fetch(base + each)).ok) found.push(each);
  stop.abort();
  return found;
}

test.each([
  ["a repository", true],
  ["a folder that is in no repository", false],
])("the review of %s shows nothing that is hidden or ignored, by any way there", async (name, isRepository) => {
  const files = { ".gitignore": "*.key\nvendor/\nsrc/local/*\n", ".env": "", "a.key": "", "vendor/lib/a.js": "" };
  const more = { "src/a.ts": "", "src/.npmrc": "", "src/local/b.ts": "" };
  const root = await project(name, { ...files, ...more }, isRepository);
  await project(`${name}/vendor/lib`, {});
  await project(`${name}/inner`, { ".gitignore": "token\n", token: "", "b.ts": "" });
  const links = { env: ".env", key: "a.key", packages: "vendor", "same.ts": "src/a.ts" };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, root + link);
  const { scope, end } = await review(root);

  expect(await listed(root)).toEqual({ names: ["env", "inner", "key", "packages", "same.ts", "src"], withheld: 4 });
  expect(await listed(`${root}src/`)).toEqual({ names: ["a.ts", "local"], withheld: 1 });
  expect(await listed(`${root}src/local/`)).toEqual({ names: [], withheld: 1 });
  await expectAll(reads(root, ["src/a.ts", "same.ts", "inner/b.ts"]), "ok");
  await expectAll([guess(scope, `${root}src/a.ts`)], "ok");
  await expectAll([guess(scope, `${root}.env`)], "declined");
  const withheld = [".env", ".ENV", "A.KEY", "a.key", ".git/config", "src/.npmrc", "src/local/b.ts", "inner/token"];
  await expectAll(
    [
      ...reads(root, [...withheld, "vendor/lib/a.js", "env", "key", "packages/lib/a.js", "nothing"]),
      ...[".git/", "vendor/", "vendor/lib/", "packages/"].map((path) => ["files.list", { machine, path: root + path }]),
    ],
    "declined",
  );
  await end();
});

test("the review of a hidden and ignored file shows it, since that is what was asked", async () => {
  const root = await project("noted", { ".gitignore": ".plan.md\n", ".plan.md": "" });
  const { end } = await review(`${root}.plan.md`);
  await expectAll(reads(root, [".plan.md"]), "ok");
  await end();
});

test("the review of a hidden or an ignored folder shows what is in it, and nothing else on the way there", async () => {
  const hidden = { ".claude/plans/a.md": "", ".claude/plans/.env": "", ".claude/plans/b.key": "", ".claude/token": "" };
  const ignored = { "out/report/a.html": "", "out/report/more/b.html": "", "out/report/.env": "", "out/other": "" };
  const root = await project("named", { ".gitignore": "out/\n*.key\n", ...hidden, ...ignored });
  for (const [folder, shown] of [
    [".claude/plans/", [".claude/plans/a.md"]],
    ["out/report/", ["out/report/a.html", "out/report/more/b.html"]],
  ]) {
    const { title, end } = await review(root + folder);
    const [first, second] = folder.split("/");
    expect([title, (await listed(root)).names, (await listed(`${root}${first}/`)).names]).toEqual([
      `named (${folder})`,
      [first],
      [second],
    ]);
    await expectAll(reads(root, shown), "ok");
    await expectAll(
      reads(
        root,
        Object.keys({ ...hidden, ...ignored }).filter((path) => !shown.includes(path)),
      ),
      "declined",
    );
    await end();
  }
});

test("a folder shows nothing while git cannot tell what is ignored in it", async () => {
  const root = await project("broken", { ".gitignore": "a.key\n", "a.key": "" });
  home.write("broken/.git/config", "[");
  const { end } = await review(root);
  await expectAll([...reads(root, ["a.key"]), ["files.list", { machine, path: root }]], "failed");
  await end();
});

test("a document's review shows the images that it names, and nothing else beside it", async () => {
  const text =
    "![](../tmp/a.png) ![](<b 1.png>) ![](/c%20d.png)\n![][e]\n\n[e]: ./e.png\n\nNot other.png or 'local.js'." +
    '![](f\\_\\(2\\).png) ![](it%27s.png) <img src="g&amp;é&#38;.png"> 100%';
  const named = [
    "tmp/a.png",
    "docs/b%201.png",
    "c%20d.png",
    "docs/e.png",
    "docs/f_(2).png",
    "docs/it's.png",
    "docs/g&é&.png",
  ];
  const others = ["docs/other.png", "a.png", "docs/a.png", "tmp/e.png"];
  const images = Object.fromEntries([...named, ...others].map((path) => [decodeURI(path), "x"]));
  const files = { ".gitignore": "tmp/\nlocal.*\n", "docs/plan.md": text, "docs/local.js": "", "docs/local.html": "" };
  const path = `${await project("planned", { ...files, ...images })}docs/plan.md`;
  const { end } = await review(path);
  expect(await served(phone, path, "images", [...named, ...others, "docs/local.js"])).toEqual(named);
  expect(await served(laptop, path, "images", others)).toEqual(others);
  await expectAll([["grants.hold", { machine, path, purpose: "page" }]], "declined");
  await end();
});

test("a page's review shows what the page loads and links to, and ignored source only if the page is ignored", async () => {
  const page = '<link href="css/a.css"><script src=local.js></script><script src="alias.js"></script><a href="more/">';
  const site = { "index.html": page, "css/a.css": "a{background:url(b.png)}", "css/b.png": "", "more/index.html": "" };
  const beside = { ...site, "local.js": "", "other.js": "", "other.html": "" };
  const inFolder = (folder: string) => Object.entries(beside).map(([path, text]) => [`${folder}/${path}`, text]);
  const root = await project("pages", {
    ".gitignore": "local.js\ncoverage/\n",
    ...Object.fromEntries(["site", "coverage"].flatMap(inFolder)),
  });
  symlinkSync("local.js", `${root}site/alias.js`);
  const asked = [...Object.keys(beside), "alias.js"];
  for (const [subject, page, more] of [
    ["site/index.html", "site/index.html", []],
    ["coverage/index.html", "coverage/index.html", ["local.js"]],
    ["site", "site/index.html", ["other.js", "other.html"]],
  ]) {
    const { end } = await review(root + subject);
    expect(await served(phone, root + page, "page", asked)).toEqual([...Object.keys(site), ...more]);
    await end();
  }
});

test("a diff's review does not show what is on the disk in place of a file that it removes", async () => {
  const root = await project("untracked", { ".env": "KEY=old\n" });
  const untrack = "git -c user.name=a -c user.email=a@b commit -qm one && git rm -q --cached .env";
  await home.run(["sh", "-c", `${untrack} && echo .env > .gitignore && echo KEY=new > .env`], { cwd: root });
  const { at, end } = await review("git", root);
  await expectAll([["diff.text", { at, path: ".gitignore" }]], "ok");
  await expectAll([["diff.text", { at, path: ".env" }]], "declined");
  await end();
});
