import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { shortFolder } from "../../protocol/text.ts";
import { useAgentScreen, useHome, useLink, useToasts } from "../state/parts.ts";
import { ProjectChoice } from "../tasks/project-choice.tsx";
import { RemovalWords, removedWords, useRemoval } from "../tasks/removal.tsx";
import { useCall } from "../tasks/use-call.ts";
import { type Place, useProjects } from "../tasks/use-projects.ts";
import { useStart } from "../tasks/use-start.ts";
import { Button } from "../ui/button.tsx";
import type { Found } from "./use-ended.ts";
import "../agent/foot.css";
import "../tasks/form.css";

interface Props {
  found: Found & { agent?: string };
  /** Is called when the conversation's folder may have gone. */
  changed(): void;
}

/** Says what stands in the way of resuming a conversation, before it offers that. */
export function Resume({ found, changed }: Props): VNode {
  const agentScreen = useAgentScreen();
  const home = useHome();
  const row = home.rowOf(found.agent);
  const neighbour = home.rows.value.find(
    ({ agent }) => agent?.machine === found.machine && agent.folder === found.folder,
  );
  return (
    <footer class="agent-foot" data-under="conversation" data-steady>
      {found.runs ? (
        <div class="banner" role="status">
          <p>
            {row
              ? "This conversation still runs."
              : `${found.program} still has this conversation open. You can resume it once that has quit and let go of it.`}
          </p>
          {row && (
            <Button primary onClick={() => agentScreen.open(row)}>
              Go to the agent
            </Button>
          )}
        </div>
      ) : found.folderGone ? (
        <ResumeElsewhere found={found} changed={changed} />
      ) : (
        <>
          {neighbour ? (
            <p class="banner">Another agent works in its folder now: {neighbour.title}</p>
          ) : (
            <LeftWorktree found={found} changed={changed} />
          )}
          <ResumeButton {...{ found, changed }} folder={found.folder} />
        </>
      )}
    </footer>
  );
}

function ResumeButton({ found, changed, folder, branch }: Props & { folder: string; branch?: string }): VNode {
  const { start, isStarting, fault } = useStart(useSignal({}));
  const id = useMemo(() => crypto.randomUUID(), []);
  const { machine, program, id: resume } = found;
  const task = { id, machine, program, folder, resume, worktree: branch === undefined ? undefined : { branch } };
  return (
    <>
      {fault && (
        <p class="trouble" role="alert">
          {fault}
        </p>
      )}
      <div class="actions">
        <Button primary disabled={isStarting || !folder} onClick={() => start(task).then(changed)}>
          {isStarting ? "Resuming…" : "Resume"}
        </Button>
      </div>
    </>
  );
}

/** A conversation whose worktree has been removed goes on in a new one, on its own branch if that still exists. */
function ResumeElsewhere({ found, changed }: Props): VNode {
  const link = useLink();
  const { machine, repository, project } = found;
  const [branch, setBranch] = useState(found.branch ?? "");
  const { projects: all, isWhole } = useProjects();
  const projects = all.filter((project) => project.machine === machine);
  const [chosen, choose] = useState<Place>();
  const [wantsWorktree, setWorktree] = useState(repository !== undefined);
  const place =
    chosen ??
    (project ? { machine, folder: project } : projects.find(({ name }) => name === repository)) ??
    (isWhole ? { machine, folder: "" } : undefined);
  const folder = place?.folder.trim() ?? "";
  const { result } = useCall(machine, folder || undefined, (signal) =>
    link.call("tasks.project", { machine, folder }, signal),
  );
  const hasWorktree = wantsWorktree && !result?.why;
  const isKnown = result?.branches.some((name) => [branch, `origin/${branch}`].includes(name));
  return (
    <>
      <p class="banner" role="status">
        Its folder, {shortFolder(found.folder)}, is gone.
      </p>
      <div class="fields">
        <ProjectChoice label="Resume in" staysOnMachine {...{ projects, place, choose }} />
        <label class="check">
          <input
            type="checkbox"
            checked={hasWorktree}
            disabled={Boolean(result?.why)}
            onChange={({ currentTarget }) => setWorktree(currentTarget.checked)}
          />
          In a new worktree
        </label>
        {hasWorktree && (
          <label class="field">
            Branch
            <input
              autocapitalize="off"
              spellcheck={false}
              value={branch}
              onInput={({ currentTarget }) => setBranch(currentTarget.value)}
            />
          </label>
        )}
        {hasWorktree && result && !isKnown && (
          <p class="source">
            It is not among the recent branches. If it is gone, it starts anew from {result.defaultBranch}.
          </p>
        )}
      </div>
      <ResumeButton {...{ found, changed, folder }} branch={hasWorktree ? branch.trim() : undefined} />
    </>
  );
}

/** An agent that quit by itself has left its worktree behind. */
function LeftWorktree({ found: { machine, folder }, changed }: Props): VNode | null {
  const link = useLink();
  const { attempt, toast } = useToasts();
  const { removal, readAgain } = useRemoval({ machine, folder });
  const [isBusy, setBusy] = useState(false);
  if (!removal) return null;
  async function remove(digest: string): Promise<void> {
    setBusy(true);
    try {
      toast(removedWords(await link.call("tasks.remove", { machine, folder, digest }, new AbortController().signal)));
    } finally {
      setBusy(false);
      readAgain();
      changed();
    }
  }
  return (
    <details>
      <summary>Its worktree is still there</summary>
      <div class="task-panel">
        <RemovalWords removal={removal} />
        {!removal.obstacle && (
          <div class="actions">
            <Button disabled={isBusy} onClick={() => attempt(remove(removal.digest))}>
              Remove the worktree
            </Button>
          </div>
        )}
      </div>
    </details>
  );
}
