import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import type { DiffSnapshot } from "../../../cards/git/updates.ts";
import type { LineSpan } from "../../../comments/anchor.ts";
import type { Comment, Origin } from "../../../comments/comment.ts";
import type { Review } from "../../review/state.ts";
import type { Side } from "../context.ts";
import type { FileDiff } from "../file.ts";
import type { Line } from "../lines.ts";

/** The comment that is being written or edited. */
export interface Writing {
  comment: Comment;
  isNew: boolean;
}

/** What the person has done in one file's diff. This state survives saving the file. */
interface FileReviewState {
  writing: Signal<Writing | undefined>;
  /** The ranges that the person has unfolded, by line number in the old version. */
  unfolded: Signal<readonly LineSpan[]>;
}

/** The review state that the files of one card's diff share. Paths are relative to `root`. */
export class DiffReview {
  readonly comments: ReadonlySignal<Map<string, Comment[]>>;
  readonly earlier: ReadonlySignal<Map<string, Comment[]>>;
  /** The new path of each renamed file, by its old path. */
  readonly moves = signal(new Map<string, string>());
  /** The lines that are drawn of each file that has unfolded ones. */
  readonly unfoldedFiles = signal<ReadonlyMap<FileDiff, readonly Line[]>>(new Map());
  commits: DiffSnapshot["commits"] = { isBase: false };
  private readonly files = new Map<string, FileReviewState>();

  constructor(
    readonly review: Review,
    /** The repository's folder, with its trailing slash. */
    readonly root: string,
    /** Reads the whole new version of a file. */
    readonly read: (path: string, signal: AbortSignal) => Promise<string>,
  ) {
    const byPath = (comments: readonly Comment[]): Map<string, Comment[]> =>
      Map.groupBy(comments, (comment) => {
        const path = review.pathOf(comment).slice(root.length);
        return this.moves.value.get(path) ?? path;
      });
    this.comments = computed(() => byPath(review.comments.value));
    this.earlier = computed(() => byPath(review.earlier.value));
  }

  /** Returns the version that one side of a file's diff shows, unless that is the file on disk. */
  originOf({ path, from }: FileDiff, side: Side): Origin | undefined {
    const commit = this.commits[side];
    if (commit === undefined) return undefined;
    if (side === "new") return { commit, path: this.root + path };
    return { commit, path: this.root + (from ?? path), isBase: this.commits.isBase };
  }

  isWritingIn(path: string): boolean {
    return this.files.get(path)?.writing.peek() !== undefined;
  }

  file(path: string): FileReviewState {
    const state = this.files.get(path) ?? { writing: signal(undefined), unfolded: signal([]) };
    this.files.set(path, state);
    return state;
  }
}

export const DiffReviewContext = createContext<DiffReview | undefined>(undefined);
