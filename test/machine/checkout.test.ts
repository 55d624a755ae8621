import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { readCheckout } from "../../src/machine/local/agents/checkout.ts";
import { headIn } from "../../src/machine/local/agents/reftable.ts";
import { Home } from "../support/home.ts";
import { Repository } from "../support/repository.ts";

const where = async (folder: string) =>
  Object.values(await readCheckout(folder))
    .join(" ")
    .trim();

test("a folder's repository and branch are what git would say, in every layout", async () => {
  await using home = new Home();
  const shop = new Repository(home, "shop");
  shop.commit({ "src/deep/a.ts": "" });
  shop.git("worktree", "add", "-qb", "feat/retries", "../retries");
  shop.git("worktree", "add", "-q", "--detach", "../detached");
  shop.git("clone", "-q", "--bare", ".", "../api.git");
  shop.git("-C", "../api.git", "worktree", "add", "-qb", "fix/é", "../fix");
  shop.git("clone", "-q", "--bare", ".", "../site/.bare");
  shop.git("-C", "../site/.bare", "worktree", "add", "-qb", "dark", "../dark");
  shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", home.at("api.git"), "vendor/lib");
  new Repository(home, "unborn");
  symlinkSync(home.at("retries/src"), home.at("link"));
  const wanted = {
    shop: "shop main",
    "shop/src/deep": "shop main",
    "retries/src": "shop feat/retries",
    link: "shop feat/retries",
    detached: "shop",
    "api.git": "api main",
    fix: "api fix/é",
    "site/dark": "site dark",
    "shop/vendor/lib": "lib main",
    unborn: "unborn main",
    "shop/removed": "",
    ".": "",
  };
  for (const [folder, words] of Object.entries(wanted))
    expect([folder, await where(home.at(folder))]).toEqual([folder, words]);
  expect(await where("shop")).toBe("");

  shop.git("-C", "../retries", "-c", "sequence.editor=echo break >", "rebase", "-qi", "HEAD");
  expect(shop.git("-C", "../retries", "branch", "--show-current")).toBe("");
  expect(await where(home.at("retries"))).toBe("shop feat/retries");
});

test("odd files in git's place neither hang nor flood", async () => {
  await using home = new Home();
  mkdirSync(home.at("pipe/.git"), { recursive: true });
  await home.run(["mkfifo", home.at("pipe/.git/HEAD")]);
  home.write("long/.git/HEAD", `ref: refs/heads/${"x".repeat(1e6)}`);
  home.write("stale/.git", "gitdir: /nowhere/.git/worktrees/stale\n");
  expect(await where(home.at("pipe"))).toBe("pipe");
  expect(await where(home.at("long"))).toBe(`long ${"x".repeat(119)}…`);
  expect(await where(home.at("stale"))).toBe("");
});

// git 2.56 wrote these tables.
const TABLES = {
  packed:
    "UkVGVAEAEAAAAAAAAAAAAQAAAAAAAAAEcgAAqgBRQVVUT19NRVJHRQLXjK4TVb8WasveWsUkCr/E7PM4+wBZQklTRUNUX0hFQUQD14yuE1W/FmrL3lrFJAq/xOzzOPsAI0hFQUQAD3JlZnMvaGVhZHMvbWFpbgB5cmVmcy9oZWFkcy9tYWluAdeMrhNVvxZqy95axSQKv8Ts8zj7AAAcAAA9AABfAAB2AARSRUZUAQAQAAAAAAAAAAABAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAASBQpLQ==",
  switched:
    "UkVGVAEAEAAAAAAAAAAABgAAAAAAAAAGcgAAQAAjSEVBRAAXcmVmcy9oZWFkcy9mZWF0L3JldHJpZXMAABwAAVJFRlQBABAAAAAAAAAAAAYAAAAAAAAABgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABZIM/V",
  branched:
    "UkVGVAEAEAAAAAAAAAAABwAAAAAAAAAHcgAASQCAAXJlZnMvaGVhZHMvb3RoZXIA14yuE1W/FmrL3lrFJAq/xOzzOPsAABwAAVJFRlQBABAAAAAAAAAAAAcAAAAAAAAABwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA+b3Bn",
  detached:
    "UkVGVAEAEAAAAAAAAAAACAAAAAAAAAAIcgAAPAAhSEVBRADXjK4TVb8WasveWsUkCr/E7PM4+wAAHAABUkVGVAEAEAAAAAAAAAAACAAAAAAAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAF1vuSo=",
  sha256:
    "UkVGVAIAEAAAAAAAAAAAAQAAAAAAAAAEczI1NnIAANIAUUFVVE9fTUVSR0UCnNM53/KzidQLRMlwcfCEFWn65lPt1r2gcceWa4ltLiEAWUJJU0VDVF9IRUFEA5zTOd/ys4nUC0TJcHHwhBVp+uZT7da9oHHHlmuJbS4hACNIRUFEAA9yZWZzL2hlYWRzL21haW4AeXJlZnMvaGVhZHMvbWFpbgGc0znf8rOJ1AtEyXBx8IQVafrmU+3WvaBxx5ZriW0uIQAAIAAATQAAewAAkgAEUkVGVAIAEAAAAAAAAAAAAQAAAAAAAAAEczI1NgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACBT2y",
};

test("the branch is found in reftables, of which the newest that has HEAD counts", async () => {
  await using home = new Home();
  const after = async (...names: (keyof typeof TABLES)[]) => {
    home.write("shop/.git/HEAD", "ref: refs/heads/.invalid\n");
    home.write("shop/.git/reftable/tables.list", `${names.join("\n")}\n`);
    for (const name of names) home.write(`shop/.git/reftable/${name}`, Buffer.from(TABLES[name], "base64"));
    return where(home.at("shop"));
  };
  expect(await after("packed")).toBe("shop main");
  expect(await after("packed", "switched", "branched")).toBe("shop feat/retries");
  expect(await after("packed", "switched", "detached")).toBe("shop");
  expect(await after("sha256")).toBe("shop main");
  const table = Buffer.from(TABLES.packed, "base64");
  for (let length = 0; length < table.length; length++) expect(() => headIn(table.subarray(0, length))).not.toThrow();
});
