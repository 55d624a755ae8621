import type { VNode } from "preact";
import type { Commit } from "../../../cards/git/commit.ts";
import "./commit.css";

export function CommitHeader({ commit: { hash, parents, author, time, message } }: { commit: Commit }): VNode {
  const [subject, ...rest] = message.split("\n");
  const body = rest.join("\n").trim();
  return (
    <header class="commit">
      <h3>{subject || "No message"}</h3>
      <p class="facts">
        <bdi>{author}</bdi>
        <span>{new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}</span>
        <code title={hash}>{hash.slice(0, 10)}</code>
        {parents.length > 1 && <span>Merge, compared with its first parent {parents[0]?.slice(0, 7)}</span>}
      </p>
      {body && <p class="message">{body}</p>}
    </header>
  );
}
