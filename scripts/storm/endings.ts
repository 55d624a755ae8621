import { EXIT_CODES } from "../../src/protocol/errors.ts";
import { noteOf, payloadOf, type Run } from "./callers.ts";
import type { Ledger } from "./ledger.ts";
import { replyTo } from "./person.ts";
import { tokenOf } from "./plan.ts";
import { siteName } from "./world.ts";

interface Printed extends Record<string, unknown> {
  error?: { code: keyof typeof EXIT_CODES };
  comments?: { text: string }[];
  hookSpecificOutput?: { decision: { behavior: string; message?: string } };
}

/** Checks how one run of the client ended, and enters it. */
export function judge(run: Run, ledger: Ledger): void {
  const { step, site, verb, began, process } = run;
  const { exitCode: code, signalCode } = process.child;
  const token = tokenOf(step);
  const json = jsonOf(process.stdout);
  const said = `${process.stdout.trim()} ${process.stderr.trim()}`;
  const detail = `${token}, ${verb} from ${step.place} on ${site.name}: exit ${code ?? signalCode} ${said}`;
  const decision = json.hookSpecificOutput?.decision.behavior;
  const ending = code === 0 ? (decision ?? "ok") : run.killed ? "killed" : (json.error?.code ?? "none");
  const overrun = Date.now() - began - run.frozenMs - run.deadlineMs;
  const kept = code === 0 && verb === "info" ? "" : said;
  ledger.add("runs", token, step.command, verb, site.name, step.place, ending, code, began, Date.now(), overrun, kept);

  // A `wait` that is killed may have printed the answer first.
  if (verb === "wait" && ("answer" in json || "verdict" in json)) ledger.add("printed", token);
  for (const { text } of json.comments ?? []) ledger.add("surviving", text);
  if (decision === "allow" && !ledger.has("allowed", token)) ledger.find("an allow that nobody gave", detail);

  if (code === 0) {
    if (!isOwnAnswer(run, json)) ledger.find("wrong answer", detail);
  } else if (!run.killed) {
    // No call of the storm is a wrong one, and an agent takes any other code of a hook as an order.
    const isHook = verb === "hook" || verb === "permission";
    if (isHook || !json.error || EXIT_CODES[json.error.code] !== code || code === 2) ledger.find("bad ending", detail);
  }
}

function jsonOf(stdout: string): Printed {
  try {
    return JSON.parse(stdout);
  } catch {
    return {};
  }
}

function isOwnAnswer({ step, site, verb, process }: Run, json: Printed): boolean {
  const reply = replyTo(tokenOf(step));
  // A caller whose tmux has died asks from the desk.
  const panes = { desk: ["desk"], herdr: ["w1:p1"], tmux: ["%0", "desk"] }[step.place];
  const decision = json.hookSpecificOutput?.decision;
  return {
    copy: json.bytes === payloadOf(step).length,
    info: "commands" in json && siteName(json.machine) === site.name,
    open: json.arg === noteOf(step, site) && String(json.pane).startsWith("desk") === (step.place !== "herdr"),
    notify: "via" in json && panes.includes(String(json.pane)),
    hook: process.stdout === "",
    permission: process.stdout === "" || decision?.behavior === "allow" || decision?.message === reply,
    forward: json.local === true,
    detach: typeof json.id === "string",
    wait: (step.command === "ask" ? json.answer : json.note) === reply,
  }[verb];
}
