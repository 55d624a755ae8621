import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import { DESK, isOnDesk } from "../../protocol/pane.ts";
import type { Desks } from "../../store/desks.ts";
import { type Direction, type Layout, type RatioChange, rectsOf, withPane, withRatio } from "../layout.ts";
import type { CardHolder, NewPane, Pane, Placement, Space } from "../session.ts";
import { panesOf } from "../session.ts";
import { parseDesk, type StoredDesk } from "./stored.ts";

const MAX_DESK_CARDS = 200;

const ASKER: Pane = { id: DESK, tab: DESK, space: DESK };

/** The session of every caller outside herdr: a tmux pane, a bare SSH shell, an editor, cron. It holds only cards. */
export class Desk implements CardHolder {
  readonly kind = DESK;
  readonly cardHolder: CardHolder = this;
  readonly name = DESK;
  spaces: readonly Space[] = [];
  /** The cards that only an agent's screen shows. */
  unlisted: readonly Pane[] = [];

  constructor(
    readonly machine: Machine,
    private readonly stored: Desks,
    private readonly changed: () => void,
  ) {
    this.updateSpaces(this.read());
  }

  knownPane(id: string): Pane | undefined {
    if (id === DESK) return ASKER;
    return panesOf(this).find((pane) => pane.id === id);
  }

  async readPane(id: string): Promise<Pane | undefined> {
    return this.knownPane(id);
  }

  async add({ label = "" }: NewPane, { near, way, cwd, owner, beside, unlisted }: Placement): Promise<Pane> {
    const { last, tabs, labels } = this.read();
    if (!unlisted && this.oldestIfFull()) {
      throw new OvviError(
        "failed",
        `all ${MAX_DESK_CARDS} cards on the desk are in use; the person must finish or close some`,
      );
    }
    const id = `${DESK}:${last + 1}`;
    const card: Layout = { type: "pane", pane_id: id };
    const nearCard = isOnDesk(near) && near !== DESK;
    const home = tabs.find((tab) => (nearCard ? tab.id === this.knownPane(near)?.tab : tab.owner === owner));
    if (unlisted) tabs.push({ id: `${DESK}:t${last + 1}`, unlisted, folder: cwd, layout: card });
    else if (home && !home.unlisted && way !== "tab") {
      const [halved, direction] = nearCard ? [near, way] : largestCard(home.layout, way);
      const split: Layout = {
        type: "split",
        direction,
        ratio: 0.5,
        first: { type: "pane", pane_id: halved },
        second: card,
      };
      home.layout = withPane(home.layout, halved, split) ?? card;
      if (home.owner === owner) home.beside = beside;
    } else {
      const tab = { id: `${DESK}:t${last + 1}`, ...(way !== "tab" && { owner, beside }), folder: cwd, layout: card };
      tabs.splice(home ? tabs.indexOf(home) + 1 : tabs.length, 0, tab);
    }
    this.save({ last: last + 1, tabs, labels: { ...labels, [id]: label } });
    return this.knownPane(id) as Pane;
  }

  oldestIfFull(): Pane[] | undefined {
    const cards = panesOf(this).filter(({ unlisted }) => !unlisted);
    const numberOf = ({ id }: Pane): number => Number(id.slice(DESK.length + 1));
    return cards.length < MAX_DESK_CARDS ? undefined : cards.sort((a, b) => numberOf(a) - numberOf(b));
  }

  /** Makes an unlisted card an ordinary one. */
  list(pane: Pane): void {
    const read = this.read();
    this.save({ ...read, tabs: read.tabs.map((tab) => (tab.id === pane.tab ? { ...tab, unlisted: undefined } : tab)) });
  }

  async relabel(pane: string, label: string): Promise<void> {
    const read = this.read();
    if (!(pane in read.labels)) throw new OvviError("pane_not_found", `pane ${pane} has closed`);
    this.save({ ...read, labels: { ...read.labels, [pane]: label } });
  }

  async close(pane: string): Promise<void> {
    const { last, tabs, labels } = this.read();
    delete labels[pane];
    const left = tabs.flatMap((tab) => {
      const layout = withPane(tab.layout, pane, undefined);
      return layout ? { ...tab, layout } : [];
    });
    this.save({ last, tabs: left, labels });
  }

  async resize(id: string, change: (layout: Layout) => RatioChange[]): Promise<void> {
    const read = this.read();
    const tab = read.tabs.find((tab) => tab.id === id);
    if (!tab) throw new OvviError("failed", "the desk itself has no tab; name a pane, such as desk:1 or default/w1:p1");
    for (const { path, ratio } of change(tab.layout)) tab.layout = withRatio(tab.layout, path, ratio);
    this.save(read);
  }

  private read(): StoredDesk {
    return parseDesk(this.stored.read(this.machine.id));
  }

  private save(read: StoredDesk): void {
    this.stored.write(this.machine.id, JSON.stringify(read));
    this.updateSpaces(read);
    this.changed();
  }

  private updateSpaces({ tabs, labels }: StoredDesk): void {
    this.spaces = [...Map.groupBy(tabs, (tab) => tab.folder)].map(([folder, own]) => ({
      id: folder,
      label: folder.split("/").at(-1) || folder,
      tabs: own.map(({ id: tab, layout, beside, unlisted }) => ({
        id: tab,
        label: "",
        focused: false,
        beside,
        panes: rectsOf(layout).map(({ id, rect }) => ({
          id,
          tab,
          space: folder,
          label: labels[id],
          cwd: folder,
          rect,
          ...(unlisted && { unlisted }),
        })),
      })),
    }));
    this.unlisted = panesOf(this).filter(({ unlisted }) => unlisted);
  }
}

/** An asker on the desk has no pane to split. Halving the largest card keeps many of them readable. */
function largestCard(layout: Layout, way: Direction): [pane: string, direction: Direction] {
  const { id, rect } = rectsOf(layout).reduce((best, next) =>
    next.rect.width * next.rect.height >= best.rect.width * best.rect.height ? next : best,
  );
  return [id, rect.width < rect.height ? "down" : way];
}
