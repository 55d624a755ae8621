import type { Config } from "../../config/schema.ts";
import { push } from "../../desktop/push.ts";
import { directIfLoopback } from "../../machine/local/no-proxy.ts";
import { messageOf } from "../../protocol/errors.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

const DEADLINE_MS = 5000;
const FIX = "correct push.url or push.token in the config";
const TRY = "`ovvi doctor --notify` sends a real push, which settles it";

type Push = NonNullable<Config["push"]>;

/** Asks ntfy's `<topic>/auth` whether the token may read the topic. No push is sent, and the topic stays secret. */
export async function checkPush({ url, token }: Push): Promise<Finding> {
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

/** Pushes directly, because the listener pushes a notification only while nobody is at a window. */
export async function sendTestPush(settings: Push): Promise<Finding> {
  try {
    await push(settings, { title: "A test push from ovvi doctor", body: "", source: "ovvi doctor" });
    return ok("push", `${new URL(settings.url).host} took a test push; if none came, check the phone's subscription`);
  } catch (error) {
    return fail("push", messageOf(error), FIX);
  }
}
