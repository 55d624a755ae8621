import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { pause } from "../../async/abort.ts";
import { SetupOffer } from "../setup/offer.tsx";
import { useDraft } from "../state/drafts.ts";
import { useBrowserState, useDrafts, useLink, useNewTask, useUploads, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import type { EarlyProps } from "../ui/early-box.tsx";
import { sendsText } from "../ui/keys.ts";
import { asSentence } from "../ui/sentence.tsx";
import { AttachButton } from "../upload/attach-button.tsx";
import { useFilesInText } from "../upload/use-files.ts";
import { ProjectChoice } from "./project-choice.tsx";
import { useCall } from "./use-call.ts";
import { isSamePlace, type Place, useProjects } from "./use-projects.ts";
import { useStart } from "./use-start.ts";
import { WorktreeChoice, type WorktreeWish } from "./worktree-choice.tsx";
import "./form.css";

const TASK_DRAFT = { key: "new task", title: "Prompt for a new task" };
/** A path is looked up only once the person has stopped typing it. */
const TYPING_MS = 250;
/** The last prompt is offered again, as its agent may have quit before it read that. */
const LAST_PROMPT = "ovvi.last prompt";

/** What the person has chosen for the prompt. It is kept with the draft, and `id` changes with the prompt's text. */
interface Choices extends Partial<WorktreeWish> {
  id?: string;
  place?: Place;
  program?: string;
}

export function NewTask({ early }: EarlyProps): VNode {
  const link = useLink();
  const drafts = useDrafts();
  const uploads = useUploads();
  const machines = useWorld().machines.value;
  const { phone } = useBrowserState();
  const box = useRef<HTMLTextAreaElement>(null);
  const [prompt, setDraft, meta] = useDraft(TASK_DRAFT);
  const [picked, setPicked] = useState<Choices>({});
  const chosen: Choices = { ...picked, ...(prompt && JSON.parse(meta ?? "{}")) };
  const { projects, isWhole } = useProjects();
  const { start, isStarting, fault, setFault } = useStart(useNewTask());

  const place = chosen.place ?? projects[0] ?? (isWhole ? { machine: machines[0]?.id ?? "", folder: "" } : undefined);
  const [machine, folder] = [place?.machine ?? "", place?.folder.trim() ?? ""];
  const recent = projects.find((project) => isSamePlace(project, place));
  const installed = useCall(machine, "", (signal) => link.call("tasks.installed", { machine }, signal)).result;
  const project = useCall(machine, folder || undefined, async (signal) =>
    recent || (await pause(TYPING_MS, signal)) ? link.call("tasks.project", { machine, folder }, signal) : undefined,
  );
  const wished = [chosen.program, recent?.program, projects[0]?.program];
  const program = wished.find((name) => name && (installed?.includes(name) ?? true)) ?? installed?.[0];
  const { worktree = recent?.worktree ?? true, branch = "", from = "" } = chosen;
  const target = { to: { machine } };
  useFilesInText(target, box);
  useLayoutEffect(() => (early.text ? fill(early.text) : box.current?.focus()), []);

  function change(choices: Choices, text = prompt): void {
    const next = { ...chosen, ...choices };
    setPicked(next);
    setFault(undefined);
    if (text || prompt) setDraft(text, JSON.stringify(next));
  }
  /** The project stays the one that the person saw as they wrote, whatever another window starts meanwhile. */
  const write = (text: string): void =>
    change({ id: crypto.randomUUID(), place: place && { machine, folder: place.folder } }, text);

  function fill(text: string): void {
    write(text);
    box.current?.focus();
  }

  function submit(): void {
    if (uploads.holdsBack(target)) return;
    if (!prompt.trim()) box.current?.focus();
    else if (!folder) setFault("Choose a project, or type its folder.");
    else if (!program)
      setFault(installed ? "No agent is installed on that machine." : "That machine has not answered yet.");
    else {
      const wish = worktree && !project.result?.why ? { branch: branch.trim(), from } : undefined;
      void start(
        { id: chosen.id ?? crypto.randomUUID(), machine, folder, program, prompt, worktree: wish },
        async () => {
          // The person may have begun another prompt in another window.
          if ((await drafts.read(TASK_DRAFT.key).catch(() => ({ text: prompt })))?.text === prompt)
            drafts.drop(TASK_DRAFT.key);
          localStorage.setItem(LAST_PROMPT, prompt);
        },
      );
    }
  }
  function press(event: KeyboardEvent): void {
    const isInBox = event.target === box.current || event.target instanceof HTMLInputElement;
    if (!isInBox || !sendsText(event, phone.value)) return;
    event.preventDefault();
    if (!event.repeat) submit();
  }

  const last = localStorage.getItem(LAST_PROMPT);
  const host = machines.find(({ id }) => id === machine);
  const trouble = fault ?? (project.fault && asSentence(project.fault));
  return (
    <section class="task-screen" aria-label="New task" data-region data-takes-files tabIndex={-1} onKeyDown={press}>
      <div class="column">
        <div class="composer">
          <div class="draft" data-text={prompt}>
            <textarea
              ref={box}
              aria-label="Prompt"
              data-main-focus
              placeholder={`What should ${program ?? "the agent"} do?`}
              readOnly={isStarting}
              value={prompt}
              onInput={({ currentTarget }) => write(currentTarget.value)}
            />
          </div>
          <AttachButton place={target} />
          <Button primary disabled={isStarting || !prompt.trim()} onClick={submit}>
            {isStarting ? "Starting…" : "Start"}
          </Button>
        </div>
        {trouble && (
          <p class="trouble" role="alert">
            {trouble}
          </p>
        )}
        <fieldset class="fields" disabled={isStarting}>
          <ProjectChoice label="Project" {...{ projects, place }} choose={(place) => change({ place, from: "" })} />
          <label class="field">
            Agent
            <select value={program ?? ""} onChange={({ currentTarget }) => change({ program: currentTarget.value })}>
              {!program && <option value="">{installed ? "None is installed" : "…"}</option>}
              {(installed ?? [program ?? []].flat()).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <WorktreeChoice project={project.result} {...{ prompt, worktree, branch, from, change }} />
        </fieldset>
        {last && !prompt && (
          <button type="button" class="last-prompt" onClick={() => fill(last)}>
            Use the last prompt again: {last.slice(0, 200)}
          </button>
        )}
        {host && program && <SetupOffer key={machine} machine={host} program={program} />}
      </div>
    </section>
  );
}
