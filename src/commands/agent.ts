import { posix } from "node:path";
import type { MailboxFile } from "../machine/contract.ts";
import { AGENT_NAMES } from "../protocol/agents.ts";
import { OvviError } from "../protocol/errors.ts";
import { baseFolder } from "../protocol/launch.ts";
import type { Target } from "../session/asker.ts";
import { controlsOf } from "../session/session.ts";
import { describePlan } from "../tasks/plan.ts";
import { decode } from "../text/decode.ts";
import { type Argument, option, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfConfined } from "./consent.ts";
import { choosePlace, floatIfAsked, PLACE_ARGUMENTS } from "./place.ts";

function textOption(placeholder: string, about: string): Argument<string | undefined> {
  return option({ ...textArgument(about), placeholder });
}

export const agent = defineCommand({
  name: "agent",
  tool: { openWorld: true },
  summary: "Start a coding agent in a new pane, shown as chat",
  details:
    "Outside herdr and tmux, it gets a new tab in the one that runs on this machine, or else in a new tmux. The answer\ncomes once its launch line is typed.",
  args: {
    name: textArgument(`One of ${AGENT_NAMES.join(", ")}`),
    ...PLACE_ARGUMENTS,
    prompt: textOption("text", "Its first prompt, or - to read that from standard input"),
    in: textOption("folder", "The folder to start in, in place of the asker's"),
    worktree: {
      ...textOption("branch", "In a new git worktree, on that new branch or on one named from the prompt"),
      mayBeEmpty: true,
    },
    from: textOption("ref", "What the worktree's branch starts from, in place of the default branch"),
    resume: textOption("id", "Go on with a conversation that `ovvi agents --ended` lists, in its own folder"),
  },
  async run(context): Promise<{ agent: string; pane: string; folder: string }> {
    const { args, asker, view, tasks, request, checkCaller } = context;
    if (args.from !== undefined && args.worktree === undefined) throw new OvviError("usage", "--from needs --worktree");
    const { session, placement } = choosePlace(args, { ...context, asker: { ...asker, ...asker.terminalPane } });
    if (args.beside) controlsOf(session);
    const given = args.in ?? (args.resume === undefined ? "." : undefined);
    const task = {
      program: args.name,
      folder:
        given === undefined || /^~(\/|$)/.test(given) ? given : posix.resolve(baseFolder(given, asker.cwd), given),
      prompt: args.prompt === "-" ? inputText(context.input) : args.prompt,
      worktree: args.worktree === undefined ? undefined : { branch: args.worktree, from: args.from },
      resume: args.resume,
    };
    const addPane = async (cwd: string): Promise<Target> => ({
      session,
      pane: await session.add({}, { ...placement, cwd }),
    });
    const started = await tasks.start(asker.machine.id, task, {
      id: request.id,
      async allow(plan) {
        await consentIfConfined(context, describePlan(plan));
        if (plan.worktree) context.stepAside();
      },
      addPane: session.controls && addPane,
      checkWanted: checkCaller,
    });
    if (!started) throw new OvviError("failed", "this request has started its agent already");
    if (args.float) await floatIfAsked(started.target, args, view);
    return { agent: args.name, pane: started.target.pane.id, folder: started.folder };
  },
});

function inputText(input: MailboxFile | undefined): string {
  if (!input) throw new OvviError("bad_argument", "the request came without its standard input");
  if ("fault" in input) throw new OvviError("bad_argument", input.fault);
  const decoded = decode(input.bytes);
  if (!decoded) throw new OvviError("bad_argument", "standard input is not text");
  if (!decoded.text.trim()) throw new OvviError("bad_argument", "standard input is empty, so there is no prompt");
  return decoded.text;
}
