import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { parseGitArg } from "../text/git-arg.ts";
import { type BrokenPlugin, type CardKind, type Checkout, notFound, type PathContext } from "./kind.ts";
import { BUILT_IN_KINDS } from "./kinds.ts";
import { type CardLabel, fitsLabel, KIND_ALIASES, MAX_ARG_LENGTH } from "./label.ts";
import { openersOf } from "./openers.ts";
import { findSubject } from "./subject.ts";

const MAX_AT_ONCE = 16;

/** What a card shows. */
export type CardContent = Omit<CardLabel, "iid">;

/** A card's content, with what no label holds. */
export interface AskedContent extends CardContent {
  /** The part of the content that was asked for. */
  part?: string;
  checkout?: Checkout;
  /** The scope that the card's comments go to, if the person has followed a link from that scope's file. */
  scope?: string;
}

interface KindList {
  kinds: CardKind[];
  broken: BrokenPlugin[];
}

/** A source or an error can hold a path of the listener's computer, or an address with a password in it. */
function withoutPaths({ kinds, broken }: KindList): KindList {
  const source = "listener";
  const error = "`ovvi plugins` on the listener's computer says why";
  return {
    kinds: kinds.map((kind) => ({ ...kind, source, log: null })),
    broken: broken.map(({ id }) => ({ id, source, error })),
  };
}

/** Every kind of card, whether built in or a plugin. */
export class Catalogue {
  constructor(private readonly plugins: () => KindList) {}

  /** Lists the kinds and the broken plugins. A remote machine is not told their paths or errors. */
  all({ remote }: Pick<Machine, "remote">): KindList {
    const { kinds, broken } = remote ? withoutPaths(this.plugins()) : this.plugins();
    return { kinds: [...BUILT_IN_KINDS, ...kinds], broken };
  }

  /** Returns the kinds that can open a path or an address, the default first. */
  async openers(word: string, from: PathContext): Promise<CardKind[]> {
    const subject = await findSubject(word, from);
    return openersOf(this.all(from.machine).kinds, subject).filter(
      (kind) => !(kind.localFilesOnly && from.machine.remote && "file" in subject),
    );
  }

  /** Resolves each word separately if the first is a path or an address and names no kind, and else all together. */
  async resolveEach(words: readonly string[], from: PathContext): Promise<AskedContent[]> {
    const [first = ""] = words;
    const { kinds, broken } = this.all(from.machine);
    const isKind = KIND_ALIASES.has(first) || [...kinds, ...broken].some(({ id }) => id === first);
    const several = words.length > 1 && !isKind && (await findSubject(first, from).catch(() => undefined));
    if (!several) return [await this.resolve(words, from)];
    if (words.length > MAX_AT_ONCE)
      throw new OvviError("bad_argument", `at most ${MAX_AT_ONCE} cards open at once; open their folder`);
    const contents: AskedContent[] = [];
    for (const word of words)
      contents.push(await this.resolve([kinds.some(({ id }) => id === word) ? `./${word}` : word], from));
    return contents;
  }

  /** Resolves the words of `ovvi open`: a kind and its arguments, or a lone path or address. */
  async resolve([first = "", ...rest]: readonly string[], from: PathContext): Promise<AskedContent> {
    const id = (rest.length > 0 && KIND_ALIASES.get(first)) || first;
    const { kinds, broken } = this.all(from.machine);
    const named = kinds.find((kind) => kind.id === id);
    const lone = rest.length === 0 && !broken.some((plugin) => plugin.id === id);
    const [kind] = named ? [named] : lone ? await this.openers(first, from) : [];
    if (!kind) throw notFound(id, broken);
    const words = named ? rest : [first];
    const arg = await kind.resolve(words, from);
    if (from.base !== undefined && !(kind.id === "git" && parseGitArg(arg)?.base))
      throw new OvviError("usage", "--base goes only with a branch, as in `git . branch --base develop`");
    if (fitsLabel(arg) && arg === arg.trim())
      return {
        kind: kind.id,
        arg,
        part: await kind.part?.(words, from),
        checkout: await kind.checkout?.(arg, words, from),
      };
    throw new OvviError(
      "bad_argument",
      `a card's argument has at most ${MAX_ARG_LENGTH} characters, no control character, and no space at its end`,
    );
  }
}
