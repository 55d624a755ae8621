import type { Config } from "../config/schema.ts";
import { directIfLoopback } from "../machine/local/no-proxy.ts";
import { OvviError } from "../protocol/errors.ts";
import { oneLine } from "../protocol/text.ts";

const PUSH_DEADLINE_MS = 5000;

export interface NotificationText {
  title: string;
  body: string;
  /** Who sent the notification. */
  source: string;
}

export function bodyWithSource({ body, source }: NotificationText): string {
  return body ? `${body}\n${source}` : source;
}

interface PushOptions {
  /** Something waits for the person. */
  urgent?: boolean;
  /** The window's public address, where a click leads. */
  origin?: string;
  /** The id of the pending item that the click opens. */
  item?: string;
  /** The id of the agent that the click opens, if there is no item. */
  agent?: string;
}

/** Sends a push, as a POST in ntfy's format. */
export async function push(
  { url, token, details = true }: NonNullable<Config["push"]>,
  text: NotificationText,
  { urgent, origin, item, agent }: PushOptions = {},
): Promise<void> {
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
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  try {
    await ofetch(url, {
      method: "POST",
      body: bodyWithSource(message),
      headers,
      ...directIfLoopback(url),
      retry: false,
      timeout: PUSH_DEADLINE_MS,
    });
  } catch (error) {
    // The library's message has the address, whose topic is as good as a password.
    const status = error instanceof FetchError ? error.status : undefined;
    throw new OvviError("failed", `the push server ${status ? `answered ${status}` : "could not be reached"}`);
  }
}
