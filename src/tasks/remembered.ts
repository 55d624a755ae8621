import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import { MAX_QUICK_REPLIES, MAX_QUICK_REPLY_LENGTH } from "../protocol/message.ts";
import { fromJson } from "../store/json.ts";
import type { Store } from "../store/store.ts";

const MAX_PROJECTS = 30;
const USUAL_REPLIES = ["Commit this", "Open a pull request"];

/** Where the person has started a task, and how. */
const Choice = v.object({
  machine: v.string(),
  folder: v.string(),
  program: v.string(),
  worktree: v.boolean(),
});
export type Choice = v.InferOutput<typeof Choice>;

export const QuickReplies = v.pipe(
  v.array(v.pipe(v.string(), v.minLength(1), v.maxLength(MAX_QUICK_REPLY_LENGTH))),
  v.maxLength(MAX_QUICK_REPLIES),
);

/** The person's last choices and quick replies, which all their windows share. */
export class Remembered {
  /** Fires when the quick replies change. */
  readonly changes = new Changes();
  quickReplies: string[];

  constructor(private readonly store: Store) {
    this.quickReplies = fromJson(QuickReplies, store.setting("quick replies") ?? "") ?? USUAL_REPLIES;
  }

  setQuickReplies(replies: string[]): void {
    this.store.remember("quick replies", JSON.stringify(replies));
    this.quickReplies = replies;
    this.changes.announce();
  }

  /** Returns the last choice for each project, the newest first. */
  choices(): Choice[] {
    return fromJson(v.array(Choice), this.store.setting("task choices") ?? "") ?? [];
  }

  choose(choice: Choice): void {
    const others = this.choices().filter(
      ({ machine, folder }) => machine !== choice.machine || folder !== choice.folder,
    );
    const text = JSON.stringify([choice, ...others].slice(0, MAX_PROJECTS));
    void this.store.writer.write("the last task's choices", () => this.store.remember("task choices", text));
  }
}
