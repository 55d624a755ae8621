import type { MessageView } from "../../src/agents/messages/views.ts";
import { until } from "../../test/support/wait.ts";
import type { Ledger } from "./ledger.ts";
import type { Viewer } from "./viewer.ts";
import { SETTLE_MS, siteName } from "./world.ts";

/** A delivered message is listed only for a moment. */
function undelivered(messages: readonly MessageView[]): string[] {
  return messages.flatMap(({ text, state }) => (state === "delivered" ? [] : `${text.split("|")[0]} ${state}`));
}

/** What a window says of the machines, a line for each thing. Each listener has ids and a clock of its own. */
function factsOf(viewer: Viewer): string[] {
  const { agents, pending, kept, missed, strays, gaps } = viewer.connected().world;
  const facts = [
    ...agents.map(({ machineName, folder, title, branch, state, text, seen, pane, items, channel, messages }) => ({
      agent: siteName(machineName),
      ...{ folder, title, branch, state, text, seen, items },
      pane: pane && `${pane.session}/${pane.pane}`,
      channel: channel.kind,
      messages: undelivered(messages),
    })),
    ...pending.map(({ id, kind }) => ({ open: id, kind })),
    ...kept.map(({ id }) => ({ kept: id })),
    ...missed.map(({ id }) => ({ missed: id })),
    ...undelivered(strays).map((stray) => ({ stray })),
    ...gaps,
  ];
  const lines = facts.map((fact) => JSON.stringify(fact));
  return lines.map((line, at) => `${line} (${lines.slice(0, at + 1).filter((other) => other === line).length})`);
}

function differences(viewers: readonly Viewer[]): string[] {
  const all = viewers.map(factsOf);
  return viewers.flatMap(({ name }, at) =>
    (all[at] ?? []).flatMap((fact) => (all.every((facts) => facts.includes(fact)) ? [] : `only ${name} has ${fact}`)),
  );
}

/** Once the faults have ended, every listener must come to show the same. */
export async function checkAgreement(viewers: readonly Viewer[], ledger: Ledger): Promise<void> {
  const left = await until(() => differences(viewers).length === 0, "the listeners to agree", SETTLE_MS).then(
    () => [],
    () => differences(viewers),
  );
  for (const difference of left) ledger.find("listeners disagree", difference);
}
