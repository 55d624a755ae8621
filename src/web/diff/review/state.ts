import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import type { LineSpan } from "../../../comments/anchor.ts";
import type { Comment } from "../../../comments/comment.ts";
import type { CommentTarget } from "../../review/composer.tsx";
import type { Review } from "../../review/state.ts";

/** The comment that is being written or edited. */
export interface Writing {
  comment: Comment | CommentTarget;
  /** It stays the same as the comment's lines move or grow. */
  draftKey: string;
}

/** What the person has done to one file's diff. It outlasts a save, and the file's being folded. */
interface FileState {
  writing: Signal<Writing | undefined>;
  /** By their numbers in the old version. */
  unfolded: Signal<readonly LineSpan[]>;
}

/** What the files of one card's diff share. Paths are from `root`. */
export class DiffReview {
  readonly comments: ReadonlySignal<Map<string, Comment[]>>;
  readonly earlier: ReadonlySignal<Map<string, Comment[]>>;
  /** The new paths of renamed files, by their old ones. */
  readonly moves = signal(new Map<string, string>());
  private readonly files = new Map<string, FileState>();

  constructor(
    readonly review: Review,
    /** It ends in a slash. */
    readonly root: string,
    /** A file's new version, whole. */
    readonly read: (path: string, signal: AbortSignal) => Promise<string>,
  ) {
    const byPath = (comments: readonly Comment[]): Map<string, Comment[]> =>
      Map.groupBy(comments, ({ path }) => this.moves.value.get(path.slice(root.length)) ?? path.slice(root.length));
    this.comments = computed(() => byPath(review.comments.value));
    this.earlier = computed(() => byPath(review.round.value?.comments ?? []));
  }

  file(path: string): FileState {
    const state = this.files.get(path) ?? { writing: signal(undefined), unfolded: signal([]) };
    this.files.set(path, state);
    return state;
  }
}

export const DiffReviewContext = createContext<DiffReview | undefined>(undefined);
