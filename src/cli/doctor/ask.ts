import * as v from "valibot";
import { Call, type OutgoingRequest } from "../../client/call.ts";
import { hostName } from "../../client/host.ts";
import { poll } from "../../client/poll.ts";
import { RequestFiles } from "../../client/request-files.ts";
import { checkup } from "../../commands/checkup.ts";
import { Checkup } from "../../commands/health.ts";
import { asOvviError, OvviError } from "../../protocol/errors.ts";
import { TAKE_DEADLINE_MS } from "../../protocol/limits.ts";
import { DESK } from "../../protocol/pane.ts";
import { type Environment, mailboxFolder } from "../../protocol/paths.ts";
import { encodeRequest } from "../../protocol/request.ts";
import { encodeRing } from "../../protocol/ring.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";
import { writeFault } from "./here.ts";

const REQUEST = { cwd: "/", argv: [checkup.name, "--json"] };

/** `plain` means that a listener answered, but not with a checkup. */
export type CheckupReply = Checkup | "plain" | OvviError;

/** A request goes from `pane`, or else from the pane that the environment names. Only `listener` may take it, if given. */
export type Route = Pick<OutgoingRequest, "pane" | "listener">;

export async function askListener(route: Route, env: Environment): Promise<CheckupReply> {
  try {
    const { code, stdout, stderr } = await new Call({ ...REQUEST, ...route }, env).answer();
    if (code !== 0) {
      return stdout.includes('"unknown_command"')
        ? "plain"
        : new OvviError("failed", stderr.replace(/^ovvi: /, "").trim());
    }
    const parsed = v.safeParse(Checkup, JSON.parse(stdout));
    return parsed.success ? parsed.output : "plain";
  } catch (error) {
    return asOvviError(error);
  }
}

/** Tests the sandbox mailbox directly, because a call uses it only when the usual mailbox cannot be written. */
export async function checkSandbox(home: string, { listener }: Route): Promise<Finding> {
  const folder = mailboxFolder(home, "sandbox");
  const fault = writeFault(home, "sandbox");
  if (fault) {
    return warn("sandbox", `cannot write ${folder} (${fault})`, "make it a folder of yours, for agents in a sandbox");
  }
  const ring = encodeRing({ host: hostName(), pane: DESK, listener });
  const files = RequestFiles.post(home, ["sandbox"], { request: encodeRequest(REQUEST), ring });
  const answered = await poll(() => files.isAnswered(), TAKE_DEADLINE_MS, performance.now());
  files.remove();
  return answered
    ? ok("sandbox", `a request through ${folder} is answered`)
    : fail("sandbox", `a request through ${folder} got no answer`, "see the listener's log, and restart it");
}

const Notified = v.object({ notified: v.boolean(), via: v.array(v.string()), warning: v.optional(v.string()) });

export async function sendTestNotification(
  route: Route,
  env: Environment,
): Promise<{ finding: Finding; pushed?: boolean }> {
  const argv = ["notify", "--json", "A test from ovvi doctor"];
  const fix = "see `ovvi log` and the listener's output on your computer";
  try {
    const { code, stdout } = await new Call({ cwd: "/", argv, ...route }, env).answer();
    if (code !== 0) return { finding: fail("notification", JSON.parse(stdout).error.message, fix) };
    const { notified, via, warning } = v.parse(Notified, JSON.parse(stdout));
    const pushed = via.includes("push");
    if (warning) return { finding: fail("notification", `${warning} (it reached: ${via.join(", ")})`, fix), pushed };
    const finding = notified
      ? ok("notification", `a test went by ${via.join(", ")}; if you saw none, check "do not disturb"`)
      : fail("notification", "a test reached only the inbox", fix);
    return { finding, pushed };
  } catch (error) {
    return { finding: fail("notification", asOvviError(error).message, fix) };
  }
}
