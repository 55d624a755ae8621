import { readFileSync } from "node:fs";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { textPieces } from "../../src/rpc/flow.ts";
import { type PairedWindow, paneAt } from "../support/paired-window.ts";
import { outcomeOf, roundsOf } from "../support/verdict.ts";
import { until } from "../support/wait.ts";

// The window's API is private and may change with each release, so these tests call it only from here.

export const onDesk = (pane: string) => paneAt(pane, { session: "desk" });

async function first<Item>(open: (signal: AbortSignal) => AsyncIterable<Item>, wanted = (_: Item) => true) {
  const stop = new AbortController();
  try {
    for await (const item of open(stop.signal)) if (wanted(item)) return item;
  } finally {
    stop.abort();
  }
}

export function approve(viewer: PairedWindow, pane: string, origin: string) {
  return viewer.api.browser.approve({ at: onDesk(pane), origin });
}

/** The approved origin of a browser card. `framed` keeps the listener from fetching the page. */
export async function approvalOf(viewer: PairedWindow, pane: string) {
  return (await first((signal) => viewer.api.browser.watch({ at: onDesk(pane), framed: true }, signal))).approved;
}

export function keepPluginState(viewer: PairedWindow, pane: string, kind: string, state: unknown) {
  return viewer.api.pluginCard.keep({ at: onDesk(pane), kind, json: JSON.stringify(state) });
}

export async function pluginStateOf(viewer: PairedWindow, pane: string, kind: string) {
  return JSON.parse(await viewer.api.pluginCard.state({ at: onDesk(pane), kind }));
}

/** Undefined for a plugin that is not trusted, or has no build. */
export async function pluginPageOf(viewer: PairedWindow, pane: string, kind: string) {
  return (await first((signal) => viewer.api.pluginCard.status({ at: onDesk(pane), kind }, signal))).address;
}

export async function chatTextsOf(viewer: PairedWindow, pane: string) {
  const follow = (signal: AbortSignal) => viewer.api.chat.follow({ at: paneAt(pane) }, signal);
  return (await first(follow, (item) => item.entries?.length > 0)).entries.map(({ text }) => text);
}

export function markRead(viewer: PairedWindow, id: number) {
  return viewer.api.inbox.markRead({ id });
}

export function lastRead(viewer: PairedWindow) {
  return viewer.world.inbox.findLast(({ read }) => read)?.id;
}

export function reportProblem(viewer: PairedWindow, pane: string) {
  return viewer.see({ problems: [{ at: paneAt(pane), dirty: true, error: "It broke" }] });
}

/** Agrees to the next consent that the window shows. */
export async function consent(viewer: PairedWindow) {
  const { id } = await until(() => viewer.world.pending.find(({ kind }) => kind === "consent"), "a consent to give");
  await viewer.api.pending.answer({ id, answer: true });
}

export function forward(viewer: PairedWindow, machine: string, port: number) {
  return viewer.api.ports.open({ machine, ports: [port] });
}

export function keepDraft(viewer: PairedWindow, heading: { key: string; title: string }, text: string) {
  const pieces = ReadableStream.from(textPieces(text));
  return Array.fromAsync(viewer.api.drafts.keep(heading, new AbortController().signal, pieces));
}

export const draftsOf = (viewer: PairedWindow) => viewer.world.drafts.map(({ preview }) => preview).sort();

export const agentsOf = (viewer: PairedWindow) =>
  viewer.world.agents.filter(({ pane }) => !pane).map(({ program, state, text }) => ({ program, state, text }));

export const portsOf = (viewer: PairedWindow) => viewer.world.ports.map(({ port }) => port);

/** Comments on the file's last line. */
export function comment(viewer: PairedWindow, review, path: string, text: string, suggestion?: string) {
  const lines = splitLines(readFileSync(path, "utf8"));
  const anchor = anchorAt(lines, lines.size, lines.size);
  const comment = { id: text, path, side: "new", anchor, text, suggestion } as const;
  return viewer.api.review.put({ scope: review.payload.scope, comment });
}

const reviewOf = (viewer: PairedWindow, id: string) => viewer.world.pending.find((item) => item.id === id).payload;

/** Opens a review's card as a page does, which is when a git card learns its branch. */
async function cardOf(viewer: PairedWindow, id: string) {
  const at = await viewer.api.review.show({ id });
  if (reviewOf(viewer, id).kind === "git") await diffOf(viewer, at.pane);
  await viewer.api.window.ping({});
  return until(() => viewer.panes(at).find(({ review }) => review === id), "its card");
}

/** The round before the review that waits under that id. */
export async function lastRoundOf(viewer: PairedWindow, id: string) {
  return (await roundsOf(viewer.api, (await cardOf(viewer, id)).scope)).at(-1);
}

/** The reviewed file as it was in that round. */
export async function earlierTextOf(viewer: PairedWindow, id: string) {
  const wanted = { scope: reviewOf(viewer, id).scope, round: (await lastRoundOf(viewer, id)).id };
  return (await Array.fromAsync(viewer.api.review.earlier(wanted, new AbortController().signal))).join("");
}

/** The first file's diff in a git card. */
export async function diffOf(viewer: PairedWindow, pane: string) {
  const follow = (signal: AbortSignal) => viewer.api.diff.follow({ at: onDesk(pane) }, signal);
  const update = await first(follow, (item) => "pieces" in item || "fault" in item);
  return update.pieces?.[0].text ?? update.fault;
}

/** Gives the pane of the card on which it did so. */
export async function giveVerdict(viewer: PairedWindow, id: string, verdict: "approved" | "changes", note = "") {
  const { scope, kind, arg, iid, id: pane } = await cardOf(viewer, id);
  const lastSent = (await outcomeOf(viewer.api, scope))?.time;
  const stop = new AbortController();
  const shown = await look(viewer, { kind, arg, pane }, stop.signal);
  const answers = { item: id, verdict };
  await viewer.api.review.send({ scope, card: { kind, arg, iid }, shown, answers, note, lastSent });
  stop.abort();
  return pane;
}

/** Gives what a page says that it shows, and goes on showing it until `signal` aborts. */
async function look(viewer: PairedWindow, { kind, arg, pane }, signal: AbortSignal): Promise<string> {
  if (kind !== "git") return new Bun.CryptoHasher("sha256").update(readFileSync(arg)).digest("hex");
  const updates = viewer.api.diff.follow({ at: onDesk(pane) }, signal)[Symbol.asyncIterator]();
  for (;;) {
    const { value } = await updates.next();
    if (value.keys) return value.id;
  }
}
