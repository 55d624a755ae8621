import { allowanceEnd, type PushTrouble } from "./push-trouble.ts";

export interface ShownPushTrouble extends Omit<PushTrouble, "cause"> {
  /** A listener that is `outdated` does not know it, so the others infer that. */
  cause: PushTrouble["cause"] | "outdated";
  /** Names the listener that has the trouble, if it is another one. */
  listener?: string;
}

export interface TroubleWords {
  failing: boolean;
  title: string;
  why: string;
  fix: string;
}

function timeWords(time: number, now: number): string {
  const isToday = new Date(time).toDateString() === new Date(now).toDateString();
  return new Date(time).toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

/** Words a trouble for the window and for `ovvi doctor` alike, in the reader's time zone. */
export function troubleWords({ cause, since, status, listener }: ShownPushTrouble, now = Date.now()): TroubleWords {
  if (cause === "outdated") {
    const fix = "upgrade and restart it; on a host, `~/.cache/ovvi/bin/ovvi install` installs this version";
    const why = "it no longer hears the agents' hooks, so neither its pushes nor its windows tell of them";
    return { failing: true, title: `${listener} runs an older ovvi`, why, fix };
  }
  const reset = new Date(allowanceEnd(now)).toLocaleTimeString([], { timeStyle: "short" });
  const words: Record<PushTrouble["cause"], [why: string, fix: string]> = {
    unreachable: ["the push server cannot be reached", "check the listener's network, and `push.url` in its config"],
    denied: ["the push server does not let ovvi post to the topic", "correct `push.token` in the listener's config"],
    used_up: [
      "the push server's daily limit is used up",
      `wait until ${reset}, or use a server or a plan that takes more`,
    ],
    busy: ["the push server gets too many requests", "wait a few minutes"],
    refused: [
      `the push server answers with status ${status ?? "unknown"}`,
      "check that server, and `push.url` in the listener's config",
    ],
    news_held: [
      "the push server has a daily limit, so finished turns and notifications give way to questions, permissions and reviews",
      `read them in the inbox; the limit starts again at ${reset}`,
    ],
    asker_held: [
      "the push server's daily limit is nearly used up, and an agent or sandbox that has asked a lot gives way to the others",
      `look for its requests on Home; the limit starts again at ${reset}`,
    ],
  };
  const failing = cause !== "news_held" && cause !== "asker_held";
  const [from, time] = [listener ? ` from ${listener}` : "", timeWords(since, now)];
  const what = failing ? `pushes${from} have failed` : `some pushes${from} have been held back`;
  const [why, fix] = words[cause];
  return { failing, title: `${what} since ${time}`, why, fix };
}
