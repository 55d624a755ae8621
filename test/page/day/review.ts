import { expect } from "bun:test";
import { anchorAt, splitLines } from "../../../src/comments/anchor.ts";
import { outcomeOf } from "../../support/verdict.ts";
import { until } from "../../support/wait.ts";
import type { Day } from "./day.ts";

const FILE = "worktrees/shop/back-off/retry.ts";
const FIX = "sed -i.old s/300/3/ retry.ts && rm retry.ts.old && git commit -qam Three && git rebase -q main";

/** Opens the card of the review that waits on a branch, and keeps it on the screen as a page does. */
export async function openReview(day: Day, branch: string, since?: string) {
  const { api } = day.window;
  const { id } = await day.item(branch, "review");
  const at = await api.review.show({ id });
  const stop = new AbortController();
  const updates = api.diff.follow({ at, since }, stop.signal)[Symbol.asyncIterator]();
  let [patch, shown] = ["", undefined];
  while (!shown) {
    const { value } = await updates.next();
    if (value.fault) throw new Error(value.fault);
    for (const { text } of value.pieces ?? []) patch += text;
    if (value.keys && !value.partial) shown = value.id;
  }
  const { scope, kind, arg, iid } = await until(() => day.window.panes(at).find(({ review }) => review === id));
  return {
    changedLines: patch.match(/^[-+](?!--|\+\+).*/gm),
    comment(file: string, line: number, text: string) {
      const anchor = anchorAt(splitLines(day.devbox.read(file)), line, line);
      return api.review.put({ scope, comment: { id: text, path: day.devbox.at(file), side: "new", anchor, text } });
    },
    async send(verdict: "approved" | "changes") {
      const [answers, lastSent] = [{ item: id, verdict }, (await outcomeOf(api, scope))?.time];
      await api.review.send({ scope, card: { kind, arg, iid }, shown, answers, note: "", lastSent });
      stop.abort();
    },
  };
}

/** Waits for a turn whose answer begins so, and gives the answer. */
export function answerOf(day: Day, branch: string, start: string) {
  const answer = async () => (await day.agent(branch, { state: "done" })).text;
  return until(async () => (await answer()).startsWith(start) && answer(), `the answer "${start}"`);
}

export async function reviewTwoRoundsAcrossRebase(day: Day) {
  await day.send("back-off", "$ ovvi review");
  const first = await openReview(day, "back-off");
  expect(first.changedLines).toEqual(["-const TRIES = 1;", "+const TRIES = 300;"]);
  await first.comment(FILE, 5, "Three will do.");
  await first.send("changes");
  expect(await answerOf(day, "back-off", "Changes requested, with 1 comment.")).toEndWith(
    "retry.ts:5\n> const TRIES = 300;\nThree will do.",
  );

  day.shop.commit({ "retry.ts": `// Upstream\n${day.devbox.read("shop/retry.ts")}`, "upstream.ts": "export {};\n" });
  await day.send("back-off", `$ ${FIX}\n$ ovvi review`);
  const second = await openReview(day, "back-off", "last");
  expect(day.devbox.read(FILE)).toStartWith("// Upstream\n");
  expect(second.changedLines).toEqual(["-const TRIES = 300;", "+const TRIES = 3;"]);
  await second.send("approved");
  await answerOf(day, "back-off", "Approved.");
}
