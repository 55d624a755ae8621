import * as v from "valibot";
import type { Config } from "../config/schema.ts";
import { directIfLoopback } from "../machine/local/no-proxy.ts";
import { OvviError } from "../protocol/errors.ts";
import type { PushFailureCause } from "../protocol/push-trouble.ts";
import { oneLine } from "../protocol/text.ts";

/** `ovvi notify` must have its answer within 10 seconds, after a reading of the allowance and a push. */
const [ALLOWANCE_DEADLINE_MS, PUSH_DEADLINE_MS] = [2000, 5000];

const Published = v.object({ event: v.literal("message"), topic: v.string() });
/** ntfy answers 429 for each of its limits, and tells them apart by a code. */
const DailyLimitReached = v.object({ code: v.literal(42908) });
const Account = v.object({
  limits: v.object({ messages: v.pipe(v.number(), v.minValue(1)) }),
  stats: v.object({ messages_remaining: v.number() }),
});

export type PushSettings = NonNullable<Config["push"]>;

/** It keeps nothing of the library's error, which has the address, whose topic is as good as a password. */
export class PushFailure extends OvviError {
  constructor(
    readonly reason: PushFailureCause,
    readonly status?: number,
  ) {
    const what = reason === "used_up" ? "has used up its daily limit" : `answered ${status}`;
    super("failed", `the push server ${status ? what : "could not be reached"}`);
  }
}

export interface NotificationText {
  title: string;
  body: string;
  /** Who sent the notification. */
  source: string;
}

export function bodyWithSource({ body, source }: NotificationText): string {
  return body ? `${body}\n${source}` : source;
}

export interface PushOptions {
  /** Something waits for the person. */
  urgent?: boolean;
  /** The window's public address, where a click leads. */
  origin?: string;
  /** The id of the pending item that the click opens. */
  item?: string;
  /** The id of the agent that the click opens, if there is no item. */
  agent?: string;
  /** ntfy's apps replace an earlier push that had the same id. It takes up to 64 letters and digits. */
  sequence?: string;
}

/** Sends a push, as a POST in ntfy's format. */
export async function push(
  { url, token, details = true }: PushSettings,
  text: NotificationText,
  { urgent, origin, item, agent, sequence }: PushOptions = {},
): Promise<{ isNtfy: boolean }> {
  const bare = { title: urgent ? "Something waits for you" : "A new notification", body: "", source: "ovvi" };
  const message = details ? text : bare;
  const { ofetch, FetchError } = await import("ofetch");
  const title = oneLine(message.title);
  // A header carries only ASCII. ntfy decodes RFC 2047 for the rest.
  const plain = /^[ -~]*$/.test(title) && !title.includes("=?");
  const [kind, id] = item ? ["item", item] : ["agent", agent];
  const headers = {
    Title: plain ? title : `=?UTF-8?B?${Buffer.from(title).toBase64()}?=`,
    ...(urgent && { Priority: "high" }),
    ...(origin && { Click: `${origin}/${id ? `#${kind}=${encodeURIComponent(id)}` : ""}` }),
    ...(sequence && { "X-Sequence-ID": sequence }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  try {
    const reply: unknown = await ofetch(url, {
      method: "POST",
      body: bodyWithSource(message),
      headers,
      ...directIfLoopback(url),
      retry: false,
      timeout: PUSH_DEADLINE_MS,
    });
    return { isNtfy: v.is(Published, reply) };
  } catch (error) {
    const { status, data } = error instanceof FetchError ? error : { status: undefined, data: undefined };
    throw new PushFailure(failureCause(status, data), status);
  }
}

function failureCause(status: number | undefined, reply: unknown): PushFailureCause {
  if (status === 429) return v.is(DailyLimitReached, reply) ? "used_up" : "busy";
  if (status === 401 || status === 403) return "denied";
  return status ? "refused" : "unreachable";
}

/** Asks ntfy for the daily limit and the count that apply to this computer's pushes. The request counts toward no limit. */
export async function readAllowance({
  url,
  token,
}: PushSettings): Promise<{ limit: number; left: number } | undefined> {
  // ntfy also takes a login in the query.
  const address = new URL(`v1/account${new URL(url).search}`, url);
  const account: unknown = await fetch(address, {
    ...directIfLoopback(url),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(ALLOWANCE_DEADLINE_MS),
  })
    .then((response) => response.json())
    .catch(() => undefined);
  return v.is(Account, account)
    ? { limit: account.limits.messages, left: account.stats.messages_remaining }
    : undefined;
}
