import { Changes } from "../../async/changes.ts";
import type { MachineApi } from "../../machine/contract.ts";
import type { GitArg } from "../../text/git-arg.ts";
import { isolatedGit } from "./isolated-git.ts";

const LIST_IGNORED_MS = 5000;
const BESIDE_REFS = ["objects", "worktrees", "modules", "lfs", "logs", "rr-cache"];

/** `--directory` also lists a folder whose files all happen to be ignored, so `check-ignore` checks each name. */
const LIST_IGNORED = `printf '%s\\0' "$own" "$common"
git "$@" ls-files -z --others --ignored --exclude-standard --directory |
  git "$@" check-ignore -z --stdin --no-index || :`;

/** Watches the files that are not ignored, and the git folder, where every commit and reset leaves a trace. */
export class WorkTreeWatch {
  readonly changes = new Changes();
  changed = false;
  complete = false;
  private ignoredList?: { at: number; found: string };
  private current?: AbortController;

  constructor(
    private readonly machine: MachineApi,
    private readonly arg: GitArg,
    private readonly signal: AbortSignal,
  ) {}

  /** Lists the ignored files again if the list is old, and restarts the watches if it has changed. */
  async refreshIgnored(): Promise<void> {
    const { machine, arg, ignoredList } = this;
    if (ignoredList && performance.now() - ignoredList.at < LIST_IGNORED_MS) return;
    // A failure is ignored here, because reading the diff reports it to the person.
    const ran = await isolatedGit(machine, arg.root, LIST_IGNORED, { signal: this.signal, limit: 256 * 1024 }).catch(
      () => undefined,
    );
    const found = ran?.stdout.toString() ?? "";
    this.ignoredList = { at: performance.now(), found };
    if (found === ignoredList?.found) return;
    this.stop();
    const [path, common, ...ignored] = found.split("\0").slice(0, -1);
    if (!path) return;
    this.current = new AbortController();
    const signal = AbortSignal.any([this.signal, this.current.signal]);
    const skip = ignored.map((name) => name.replace(/\/$/, ""));
    void this.follow(machine.tree.watch({ root: arg.root, skip }, signal));
    void this.follow(machine.files.watch({ path }, signal));
    // A fetch, or a commit in another worktree, can move the branch's base.
    void this.follow(machine.tree.watch({ root: `${common}/`, skip: BESIDE_REFS }, signal), false);
  }

  stop(): void {
    this.current?.abort();
    this.complete = false;
  }

  private async follow(events: AsyncIterable<{ complete: boolean } | string>, isWorkTree = true): Promise<void> {
    try {
      for await (const event of events)
        this.markChanged(isWorkTree && typeof event !== "string" ? event.complete : this.complete);
    } catch {
      // A watch fails when the link is cut, and the tree is then polled.
      this.markChanged(false);
    }
  }

  markChanged(complete = this.complete): void {
    this.complete = complete;
    this.changed = true;
    this.changes.announce();
  }
}
