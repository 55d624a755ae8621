import { basename } from "node:path";
import { EXIT_CODES } from "../../src/protocol/errors.ts";
import { asksForPort, noteOf, type Run } from "./callers.ts";
import type { Ledger } from "./ledger.ts";
import { payloadOf, tokenOf } from "./plan.ts";
import { commentOn, giverOf, verdictFor } from "./replies.ts";
import { pairedSubject } from "./reviews.ts";
import { siteName, type World } from "./world.ts";

interface Printed extends Record<string, unknown> {
  error?: { code: keyof typeof EXIT_CODES };
  comments?: { text: string; path: string }[];
  ports?: number[];
  hookSpecificOutput?: { decision: { behavior: string; message?: string } };
}

/** Checks how one run of the client ended, and enters it. */
export function judge(run: Run, world: World, ledger: Ledger): void {
  const { step, site, verb, began, process } = run;
  const { exitCode: code, signalCode } = process.child;
  const token = tokenOf(step);
  const json = jsonOf(process.stdout);
  const said = `${process.stdout.trim()} ${process.stderr.trim()}`;
  const detail = `${token}, ${verb} from ${step.place} on ${site.name}: exit ${code ?? signalCode} ${said}`;
  const { behavior: decision, message: denial } = json.hookSpecificOutput?.decision ?? {};
  // A hook exits 0 whatever happens, and tells of a failure on standard error.
  const isHook = verb === "hook" || verb === "permission";
  const success = isHook && process.stderr !== "" ? "failed" : (decision ?? "ok");
  const ending = code === 0 ? success : run.killed ? "killed" : (json.error?.code ?? "none");
  const overrun = Date.now() - began - run.frozenMs - run.deadlineMs;
  const kept = code === 0 && verb === "info" ? "" : said;
  ledger.add(
    "runs",
    token,
    step.command,
    verb,
    site.name,
    step.place,
    null,
    ending,
    code,
    began,
    Date.now(),
    overrun,
    kept,
  );

  // A `wait` that is killed may have printed the answer first.
  const words = verb === "wait" ? (json.answer ?? json.note) : (denial ?? decision);
  if (typeof words === "string") ledger.add("printed", token, words);
  for (const { text } of json.comments ?? []) ledger.add("surviving", text, token);
  if ("verdict" in json && !isOwnVerdict(run, json)) ledger.find("a verdict for another review", detail);
  if (decision === "allow" && !ledger.has("allowed", token)) ledger.find("an allow that nobody gave", detail);

  if (code === 0) {
    if (!isOwnAnswer(run, json, world)) ledger.find("wrong answer", detail);
  } else if (!run.killed) {
    // No call of the storm is a wrong one, and an agent takes any other code of a hook as an order.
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

/** A comment that an earlier review of the same file left unsent goes along, as the bar would list it. */
function isOwnVerdict({ step, site }: Run, { verdict, note, comments = [] }: Printed): boolean {
  const token = tokenOf(step);
  const giver = giverOf(note, token);
  const file = step.paired ? pairedSubject(step.index, site.home).file : basename(noteOf(step, site));
  if (!giver || verdict !== verdictFor(token, giver) || comments.some(({ path }) => path !== file)) return false;
  return comments.some(({ text }) => text === commentOn(token, giver));
}

function isOwnAnswer({ step, site, verb, process }: Run, json: Printed, { forwards }: World): boolean {
  const isReply = (words: unknown): boolean => giverOf(words, tokenOf(step)) !== undefined;
  const isOwnPort = (port: number): boolean => forwards.some((one) => one.port === port && one.site === site.name);
  const hasOwnLoopback = forwards.some((one) => one.site === site.name);
  // A caller whose tmux has died asks from the desk.
  const panes = { desk: ["desk"], herdr: ["w1:p1"], tmux: ["%0", "desk"] }[step.place];
  const decision = json.hookSpecificOutput?.decision;
  return {
    copy: json.bytes === payloadOf(step).length,
    info: "commands" in json && siteName(json.machine) === site.name,
    open: json.arg === noteOf(step, site) && String(json.pane).startsWith("desk") === (step.place !== "herdr"),
    notify: "via" in json && panes.includes(String(json.pane)),
    hook: process.stdout === "",
    permission: process.stdout === "" || decision?.behavior === "allow" || isReply(decision?.message),
    forward: asksForPort(step) ? json.local === true && !hasOwnLoopback : json.ports?.every(isOwnPort) === true,
    detach: typeof json.id === "string",
    wait: step.command === "ask" ? isReply(json.answer) : "verdict" in json,
  }[verb];
}
