import { hash } from "node:crypto";
import { runGit } from "../cards/git/run.ts";
import { readVersion } from "../cards/git/version.ts";
import type { CardLabel } from "../cards/label.ts";
import { readText } from "../cards/read-text.ts";
import { type LineSpan, type Lines, locate, splitLines } from "../comments/anchor.ts";
import type { Comment } from "../comments/comment.ts";
import { PLAN } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";
import { codeOf } from "../protocol/errors.ts";
import { endOf, parseGitArg } from "../text/git-arg.ts";
import { markedText } from "../text/marked-bytes.ts";

const READ_MS = 30_000;

/** Where a comment's lines are in the file as it is now. */
export interface Found {
  span?: LineSpan;
  /** As in `RoundComment`. It is undefined for a whole file that cannot be read. */
  fingerprint?: string;
}

/** Reads the files that a card's comments are on, each at most once. */
export class CommentedText {
  private readonly files = new Map<string, Promise<{ text: string; lines: Lines } | undefined>>();
  private otherBranch?: Promise<string | undefined>;

  constructor(
    private readonly machine: Machine,
    private readonly card: CardLabel | undefined,
    private readonly plan?: string,
  ) {}

  async has(path: string): Promise<boolean> {
    return (await this.read(path, await this.endOfOtherBranch())) !== undefined;
  }

  async find({ path, anchor }: Comment): Promise<Found> {
    const file = await this.read(path, await this.endOfOtherBranch());
    if (!anchor) return { fingerprint: file && fingerprintOf(file.text) };
    const span = file && locate(anchor, file.lines);
    if (!span) return { fingerprint: "" };
    const lines = Array.from({ length: span.endLine - span.line + 1 }, (_, step) => file.lines.get(span.line + step));
    return { span, fingerprint: fingerprintOf(lines.join("\n")) };
  }

  async findInCommit({ anchor }: Comment, commit: string, path: string): Promise<LineSpan | undefined> {
    const file = anchor && (await this.read(path, commit));
    return file && anchor && locate(anchor, file.lines);
  }

  private read(path: string, commit?: string): Promise<{ text: string; lines: Lines } | undefined> {
    const key = `${commit} ${path}`;
    const reading =
      this.files.get(key) ??
      this.readText(path, commit).then((text) => (text === undefined ? undefined : { text, lines: splitLines(text) }));
    this.files.set(key, reading);
    return reading;
  }

  /** A diff has its own way of showing bytes that are not UTF-8, and a comment's lines are in that form. */
  private async readText(path: string, tree?: string): Promise<string | undefined> {
    if (path === PLAN) return this.plan;
    const root = this.card?.kind === "git" ? parseGitArg(this.card.arg)?.root : undefined;
    if (!root || !path.startsWith(root)) return readText(this.machine, path);
    return readVersion(this.machine, root, { tree }, path.slice(root.length), AbortSignal.timeout(READ_MS)).then(
      markedText,
      (error: unknown) => (codeOf(error) === "bad_argument" ? undefined : Promise.reject(error)),
    );
  }

  /** Returns the last commit of a change that HEAD lacks, since the files on disk are then another branch's. */
  private endOfOtherBranch(): Promise<string | undefined> | undefined {
    const arg = this.card?.kind === "git" ? parseGitArg(this.card.arg) : undefined;
    const end = arg && endOf(arg.change);
    if (!arg || !end) return undefined;
    this.otherBranch ??= runGit(this.machine, arg.root, ["merge-base", "--is-ancestor", end, "HEAD"]).then(
      ({ code }) => (code === 0 ? undefined : end),
    );
    return this.otherBranch;
  }
}

function fingerprintOf(text: string): string {
  return hash("sha1", text, "base64url");
}
