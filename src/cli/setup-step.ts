import { print, STDOUT } from "../client/stdio.ts";
import { terminalEnvironment } from "../machine/local/login.ts";
import type { SetupOutcome, SetupPreview } from "../machine/setup.ts";
import { jsonLine } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { obstacleTo } from "../setup/write.ts";
import { setupStatuses } from "./agent-setups.ts";
import {
  allowedToolsLine,
  filePreviews,
  type PlannedSetup,
  plannedSetup,
  stepsLeft,
  writeSetup,
} from "./planned-setup.ts";
import { defineVerb } from "./verb.ts";

export const setupStep = defineVerb({
  name: "setup-step",
  summary: "Do one step of an agent's setup for the window, and print its result as JSON",
  args: {
    step: { type: "positional", valueHint: "list|preview|apply", description: "The step" },
    agent: { type: "positional", required: false, description: "The agent to set up" },
    digest: { type: "positional", required: false, description: "The digest of the preview that the person saw" },
  },
  async run({ step, agent = "", digest }, own) {
    // A handler runs only between synchronous steps, so a cut link cannot leave half of the files written.
    process.on("SIGTERM", () => process.exit(1));
    // A service lacks the person's `PATH`, and the variables such as `CODEX_HOME` that move an agent's settings.
    const env = await terminalEnvironment(own);
    if (step === "list") print(STDOUT, jsonLine(await setupStatuses(env)));
    else if (step === "preview") print(STDOUT, jsonLine(preview(await plannedSetup(agent, env))));
    else if (step === "apply") print(STDOUT, jsonLine(await apply(await plannedSetup(agent, env), digest, env)));
    else throw new OvviError("usage", "the window runs this; see `ovvi setup --help`");
    return 0;
  },
});

function preview(setup: PlannedSetup): SetupPreview {
  const [allows, obstacle] = [allowedToolsLine(setup.agent), obstacleTo(setup.edits)];
  return { digest: digestOf(setup), files: filePreviews(setup), allows, steps: stepsLeft(setup), obstacle };
}

async function apply(setup: PlannedSetup, digest: string | undefined, env: Environment): Promise<SetupOutcome> {
  // With no edits left, an earlier click or the terminal has done the work.
  if (setup.edits.length === 0) return "set_up";
  if (digest !== digestOf(setup)) return "changed";
  await writeSetup(setup, env);
  return "set_up";
}

function digestOf({ edits }: PlannedSetup): string {
  return Bun.SHA256.hash(JSON.stringify(edits.map(({ path, real, onDisk }) => [path, real, onDisk])), "hex");
}
