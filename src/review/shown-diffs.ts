import { isolatedGit } from "../cards/git/isolated-git.ts";
import { fromLatin1 } from "../cards/git/names.ts";
import type { GitDiff } from "../cards/git/patch.ts";
import { type ShownFile, shownFile } from "../cards/git/shown-files.ts";
import type { Sides } from "../cards/git/sides.ts";
import { isAbsent } from "../cards/git/trees.ts";
import { scopeMachine, subjectOf } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";

/** A page can be a few diffs behind its stream. */
const REMEMBERED = 6;
/** The limit for one file, and for all that is copied ahead of a verdict, since a log or a database changes all day. */
const MAX_KEPT_BYTES = 64 * 2 ** 20;

/** This uses `update-index`, because `git add` would run git in each submodule, under the submodule's config. */
const KEEP = `git "$@" -c core.looseCompression=1 update-index -z --add --remove --replace --stdin`;

/** A diff that a page has been sent, without its lines. */
export interface ShownDiff {
  id: string;
  root: string;
  /** The argument of the card that showed it. */
  arg: string;
  ignoredSpace?: boolean;
  sides: Sides;
  /** Each file by the key of its diff. `loose` marks contents that the repository may not have. */
  files: Map<string, ShownFile & { loose: boolean }>;
}

/** The diffs that one card in one window has shown lately. */
export class DiffsOfCard {
  private readonly recent: ShownDiff[] = [];
  /** The hashes of the contents that have been copied, each with the folder that has it. */
  private readonly kept = new Set<string>();
  private keptBytes = 0;
  private keeping: Promise<unknown> = Promise.resolve();

  constructor(private readonly machine: Machine) {}

  add(
    about: Omit<ShownDiff, "files" | "sides">,
    { files, sides, uncommitted }: GitDiff,
    keys: readonly string[],
  ): ShownDiff {
    const last = this.recent.at(-1)?.files;
    const entries = files.flatMap((diff, at) => {
      const key = keys[at] ?? "";
      const file = last?.get(key) ?? shownFile(diff);
      return file ? [[key, { ...file, loose: uncommitted.has(file.path) }] as const] : [];
    });
    const shown = { ...about, sides, files: new Map(entries) };
    if (last && this.recent.at(-1)?.id === shown.id) this.recent.pop();
    if (this.recent.push(shown) > REMEMBERED) this.recent.shift();
    return shown;
  }

  /** Returns the diffs of the scope's branch, newest first. */
  in(scope: string): ShownDiff[] {
    const { kind, path, branch } = subjectOf(scope);
    if (kind !== "git" || scopeMachine(scope) !== this.machine.id) return [];
    return this.recent.filter(({ root, sides }) => root === path && sides.subject === branch).reverse();
  }

  /**
   * Copies the diff's uncommitted files into the folder `objects`. A file that has changed since the diff, or is too
   * large, is not there under the hash that was shown, and so the next round shows it again.
   */
  keep(shown: ShownDiff, objects: string): Promise<unknown> {
    this.keeping = this.keeping.then(() => this.copy(shown, objects)).catch(() => {});
    return this.keeping;
  }

  /** Works like `keep`, for a diff that may yet change before the verdict. */
  async keepAhead(shown: ShownDiff, objects: string): Promise<void> {
    if (this.keptBytes < MAX_KEPT_BYTES) await this.keep(shown, objects);
  }

  private async copy({ root, files }: ShownDiff, objects: string): Promise<void> {
    const wanted = [...files.values()].filter(
      (file) => file.loose && file.id && !isAbsent(file) && file.mode !== "160000" && !this.kept.has(objects + file.id),
    );
    const sized = await Promise.all(
      wanted.map(async ({ path }) => ({
        path,
        size: (await this.machine.files.stat({ path: root + fromLatin1(path) }).catch(() => null))?.size ?? 0,
      })),
    );
    const fitting = sized.filter(({ size }) => size <= MAX_KEPT_BYTES);
    if (fitting.length === 0) return;
    for (const { size } of fitting) this.keptBytes += size;
    const stdin = Buffer.from(fitting.map(({ path }) => `${path}\0`).join(""), "latin1");
    await isolatedGit(this.machine, root, KEEP, { objects, stdin });
    for (const { id } of wanted) this.kept.add(objects + id);
  }
}

/** Knows what every git card in every window shows, so that a verdict can name exactly that. */
export class ShownDiffs {
  private readonly cards = new Set<DiffsOfCard>();

  /** Remembers a card's diffs until `signal` aborts. */
  follow(machine: Machine, signal: AbortSignal): DiffsOfCard {
    const card = new DiffsOfCard(machine);
    this.cards.add(card);
    signal.addEventListener("abort", () => this.cards.delete(card));
    return card;
  }

  find(scope: string, id: string | undefined): { shown: ShownDiff; card: DiffsOfCard } | undefined {
    for (const card of this.cards) {
      const shown = card.in(scope).find((one) => one.id === id);
      if (shown) return { shown, card };
    }
    return undefined;
  }

  /** Returns the sides of a live change, if its cards in all windows show the same base now. */
  liveSides(scope: string, arg: string): Sides | undefined {
    const [first, ...others] = this.latest(scope).flatMap((shown) => (shown.arg === arg ? shown.sides : []));
    const isAgreed = others.every(({ base, branch }) => base?.fork === first?.base?.fork && branch === first?.branch);
    return first?.base && !first.end && isAgreed ? first : undefined;
  }

  /** Returns the diff that each card of the scope's branch shows now. */
  latest(scope: string): ShownDiff[] {
    return [...this.cards].flatMap((card) => card.in(scope).slice(0, 1));
  }
}
