import type { VNode } from "preact";
import type { ProjectView } from "../../server/api/tasks.ts";
import { branchFromPrompt } from "../../text/branch-name.ts";
import { asSentence } from "../ui/sentence.tsx";
import "./form.css";

/** An empty `branch` is named from the prompt, and an empty `from` is the default branch. */
export interface WorktreeWish {
  worktree: boolean;
  branch: string;
  from: string;
}

interface Props extends WorktreeWish {
  /** It is absent while the folder is being read. */
  project?: ProjectView;
  prompt: string;
  change(wish: Partial<WorktreeWish>): void;
}

export function WorktreeChoice({ project, prompt, worktree, branch, from, change }: Props): VNode {
  const { why, defaultBranch = "The default branch", branches = [], setup } = project ?? {};
  const isOn = worktree && !why;
  const others = [...new Set([from || [], branches].flat())].filter((name) => name === from || name !== defaultBranch);
  return (
    <>
      <label class="check">
        <input
          type="checkbox"
          checked={isOn}
          disabled={Boolean(why)}
          onChange={({ currentTarget }) => change({ worktree: currentTarget.checked })}
        />
        In a new worktree
      </label>
      {why && <p class="source">{asSentence(`${why}, so the agent starts in the folder itself`)}</p>}
      {isOn && (
        <>
          <label class="field wide">
            Branch
            <input
              placeholder={prompt.trim() ? branchFromPrompt(prompt) : "Named from the prompt"}
              autocapitalize="off"
              spellcheck={false}
              value={branch}
              onInput={({ currentTarget }) => change({ branch: currentTarget.value })}
            />
          </label>
          <label class="field">
            From
            <select value={from} onChange={({ currentTarget }) => change({ from: currentTarget.value })}>
              <option value="">{defaultBranch}</option>
              {others.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        </>
      )}
      {isOn && setup && (
        <p class="source">
          First it runs <code>{setup}</code>
        </p>
      )}
    </>
  );
}
