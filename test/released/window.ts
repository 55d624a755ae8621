import { type PairedWindow, paneAt } from "../support/paired-window.ts";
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
