export const MAX_ARG_LENGTH = 1024;

/** The macOS app's names for the built-in kinds. */
export const KIND_ALIASES: ReadonlyMap<string, string> = new Map([
  ["file", "explorer"],
  ["preview", "explorer"],
  ["markdown", "explorer"],
  ["files", "explorer"],
  ["diff", "git"],
]);

/** What a pane shows in place of a terminal. In herdr it is the pane's label, so it outlasts every restart. */
export interface CardLabel {
  kind: string;
  /** The card's instance id, which stays the same when its content is replaced or its pane is moved. */
  iid: string;
  arg: string;
}

export const KIND_ID = /^[a-z0-9][a-z0-9-]{0,63}$/;
const LABEL = /^ovvi:([a-z0-9][a-z0-9-]{0,63})#([a-z0-9]{6})(?: (.*))?$/s;

/** Returns undefined for a terminal's label. Any process can write a label, so the argument is untrusted. */
export function parseLabel(label: string | undefined): CardLabel | undefined {
  const [, kind, iid, arg = ""] = LABEL.exec(label ?? "") ?? [];
  if (kind === undefined || iid === undefined || !fitsLabel(arg)) return undefined;
  return { kind: KIND_ALIASES.get(kind) ?? kind, iid, arg };
}

export function fitsLabel(arg: string): boolean {
  return arg.length <= MAX_ARG_LENGTH && !/\p{Cc}/u.test(arg);
}

export function labelOf({ kind, iid, arg }: CardLabel): string {
  return `ovvi:${kind}#${iid}${arg && ` ${arg}`}`;
}

export function newIid(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(6)), (number) => (number % 36).toString(36)).join("");
}

export function sameContent(card: Omit<CardLabel, "iid"> | undefined, { kind, arg }: Omit<CardLabel, "iid">): boolean {
  return card?.kind === kind && card.arg === arg;
}
