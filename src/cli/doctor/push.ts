import type { PushSettings } from "../../desktop/push.ts";
import type { ControlApi } from "../../listener/control/contract.ts";
import { directIfLoopback } from "../../machine/local/no-proxy.ts";
import { messageOf } from "../../protocol/errors.ts";
import { type ShownPushTrouble, troubleWords } from "../../protocol/push-words.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

const DEADLINE_MS = 5000;
const FIX = "correct push.url or push.token in the config";
const TRY = "`ovvi doctor --notify` sends a real push, which settles it";

/** Says what the window says of pushes. `test` is the outcome of the test notification, if one was asked for. */
export async function checkPushes(
  settings: PushSettings | undefined,
  listener: ControlApi["pushes"],
  test: { pushed?: boolean } | undefined,
): Promise<Finding[]> {
  const tested = settings && test && (await testPush(settings, listener, test.pushed));
  const troubles = (await listener.troubles({})).map(judgeTrouble);
  if (!settings || troubles.some(({ status }) => status === "fail")) return troubles;
  return [tested ?? (await checkPush(settings)), ...troubles];
}

/** Another listener's trouble is only a warning, because it is hearsay and is mended elsewhere. */
function judgeTrouble(trouble: ShownPushTrouble): Finding {
  const { failing, title, why, fix } = troubleWords(trouble);
  if (!failing || trouble.listener) return warn("push", `${title}: ${why}`, fix);
  return fail("push", `${title}: ${why}`, `${fix}; then \`ovvi doctor --notify\` tries again`);
}

/** Asks ntfy's `<topic>/auth` whether the token may read the topic. No push is sent, and the topic stays secret. */
export async function checkPush({ url, token }: PushSettings): Promise<Finding> {
  const address = new URL(url);
  const { host } = address;
  address.pathname = address.pathname.replace(/\/?$/, "/auth");
  const response = await fetch(address, {
    ...directIfLoopback(url),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch(() => undefined);
  if (!response) return fail("push", `${host} cannot be reached`, `check the network, or ${FIX}`);
  const { status } = response;
  if (status === 401) return fail("push", `${host} refuses ${token ? "push.token" : "a push with no token"}`, FIX);
  if (status === 403)
    return warn(
      "push",
      `${host} does not let ovvi read the topic${token ? "" : " with no push.token"}, and may not let it write`,
      TRY,
    );
  if (status >= 500) return fail("push", `${host} answers with status ${status}`, "see that server's log");
  const reply = await response.text().catch(() => "");
  if (/"success":\s*true/.test(reply)) return ok("push", `${host} answers, and admits ovvi to the topic`);
  return warn("push", `${host} answers with status ${status}, and not as an ntfy topic does`, TRY);
}

/** The test notification is not pushed while the person is at a window, or while news is held back. */
async function testPush({ url }: PushSettings, listener: ControlApi["pushes"], pushed = false): Promise<Finding> {
  if (pushed) return ok("push", "the push server took the test notification");
  try {
    await listener.test({});
    return ok("push", `${new URL(url).host} took a test push; if none came, check the phone's subscription`);
  } catch (error) {
    return fail("push", messageOf(error), FIX);
  }
}
