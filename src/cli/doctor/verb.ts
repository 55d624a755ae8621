import { homeFolder, hostName } from "../../client/host.ts";
import { findOrigin, missingPaneError } from "../../client/origin.ts";
import { readPresence } from "../../client/presence.ts";
import { print, STDOUT } from "../../client/stdio.ts";
import { ConfigFile } from "../../config/file.ts";
import { configPath, stateFolder } from "../../config/folders.ts";
import type { Config } from "../../config/schema.ts";
import type { ControlApi } from "../../listener/control/contract.ts";
import { connectAnyListener, connectControl } from "../../listener/control/socket.ts";
import { jsonLine } from "../../protocol/answer.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import { TAKE_DEADLINE_MS } from "../../protocol/limits.ts";
import { DESK } from "../../protocol/pane.ts";
import type { Environment } from "../../protocol/paths.ts";
import { columns, oneLine } from "../../protocol/text.ts";
import { defineVerb, JSON_FLAG } from "../verb.ts";
import { askListener, checkSandbox, sendTestNotification } from "./ask.ts";
import { checkShim, checkStore } from "./files.ts";
import { type Finding, fail, ok, skip, warn } from "./finding.ts";
import { checkHerdr, checkMailbox } from "./here.ts";
import { explainSilence, judgeCheckup, judgeLink } from "./listener.ts";
import { checkOrigin } from "./origin.ts";
import { checkPushes } from "./push.ts";
import { checkSetups } from "./setups.ts";

const OFFER = "\nTo send a test notification too, run `ovvi doctor --notify`.\n";

export const doctor = defineVerb({
  name: "doctor",
  summary: "Check the whole path from here to your desktop, and name what fails",
  args: { notify: { type: "boolean", description: "Also send a test notification" }, json: JSON_FLAG },
  async run({ notify = false, json }, env) {
    const steps = await Array.fromAsync(examine(env, notify));
    const sound = steps.every(({ status }) => status !== "fail");
    print(STDOUT, json ? jsonLine({ ok: sound, steps }) : report(steps));
    if (!json && !notify && steps.some(({ step }) => step === "notifier")) print(STDOUT, OFFER);
    return sound ? 0 : 1;
  },
});

/** Runs the checks in the order that a request travels, and stops at a fault that hides the rest. */
async function* examine(env: Environment, notify: boolean): AsyncGenerator<Finding> {
  const home = homeFolder(env);
  const mailbox = checkMailbox(home);
  yield mailbox;
  if (mailbox.status === "fail") return;

  const origin = findOrigin(undefined, env);
  const listeners = readPresence(home, hostName());
  let herdr = await checkHerdr(origin, listeners.length > 0);
  const fromPane = herdr.status === "ok" || herdr.status === "warn";
  let unreached = `the listener's control socket is out of reach in ${stateFolder(env)}`;
  const control = await connectControl(stateFolder(env)).catch((error: unknown) => {
    unreached = messageOf(error);
    return undefined;
  });
  // Another computer's listener may be better placed to answer, and would hide every fault of this computer's.
  const route = { pane: fromPane ? undefined : DESK, listener: await control?.listener.id({}) };
  let reply = await askListener(route, env);
  if (fromPane && reply instanceof OvviError && reply.code === "no_ovvi" && listeners.length > 0) {
    // Asking from the desk shows whether the listener has gone, or only cannot see this pane.
    route.pane = DESK;
    reply = await askListener(route, env);
    const fix = "start herdr, or restart its server; `--pane desk` works meanwhile";
    if (!(reply instanceof OvviError)) herdr = fail("herdr", "the listener cannot reach this pane's session", fix);
  }
  yield herdr;

  yield* checkShim(home, reply !== "plain" && !(reply instanceof OvviError), env);
  yield* checkStore(env);
  yield* checkSetups(env);

  if (reply instanceof OvviError) {
    const running = await connectAnyListener(stateFolder(env)).catch(() => undefined);
    return yield* explainSilence(reply, running !== undefined, home, env);
  }
  if (reply === "plain") {
    yield ok("listener", "it answers, with protocol 1");
    if (notify) yield (await sendTestNotification(route, env)).finding;
    const fix = "try `ovvi notify test` and `echo test | ovvi copy` yourself";
    return yield warn("versions", "this listener does not describe itself, so its desktop is not checked", fix);
  }
  yield ok("listener", reply.remote ? "it answers from another computer" : "it answers, on this computer");
  if (missingPaneError(home, origin, listeners)) {
    yield warn("desk", "a command from here needs `--pane desk`", "run the listener as `ovvi serve --desk`");
  }
  yield await checkSandbox(home, route);

  if (reply.remote) yield ok("link", `this machine is connected as ${reply.machine} (${reply.rtt_ms} ms)`);
  const machines = await control?.machines.list({}, AbortSignal.timeout(TAKE_DEADLINE_MS)).catch(() => undefined);
  if (machines) yield* machines.map(judgeLink);
  else if (!reply.remote) yield skip("link", unreached);
  yield* judgeCheckup(reply, herdr.status !== "skip");
  const test = notify ? await sendTestNotification(route, env) : undefined;
  if (control && (reply.remote || reply.config_fault === null))
    yield* checkPhone(control, test && { pushed: test.pushed && !reply.remote }, env);
  if (test) yield test.finding;
}

/** Runs only on the listener's computer, because a remote machine is not told the addresses to check. */
async function* checkPhone(
  control: ControlApi,
  test: { pushed?: boolean } | undefined,
  env: Environment,
): AsyncGenerator<Finding> {
  let config: Config;
  try {
    config = new ConfigFile(configPath(env), () => {}).current();
  } catch (error) {
    return yield skip("origin", messageOf(error));
  }
  yield* await checkOrigin(config.window, control);
  yield* await checkPushes(config.push, control.pushes, test);
}

function report(steps: readonly Finding[]): string {
  const rows = steps.flatMap(({ step, status, detail, fix }) => [
    [status === "fail" ? "FAIL" : status, step, oneLine(detail)],
    ...(fix === null ? [] : [["", "", `fix: ${oneLine(fix)}`]]),
  ]);
  return columns(rows);
}
