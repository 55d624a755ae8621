import type { VNode } from "preact";
import { counted } from "../../../text/count.ts";
import { Counts } from "../../diff/labels.tsx";
import type { Folds } from "./folds.ts";
import { isUnread, type ShownDiff } from "./shown-diff.ts";
import "./summary.css";

export function Summary({ change: { files, partial }, folds }: { change: ShownDiff; folds: Folds }): VNode {
  if (partial) return <p class="summary">{files.length > 0 && "Reading the rest…"}</p>;
  const conflicts = files.filter(({ status }) => status === "conflicted").length;
  const viewed = files.filter((file) => folds.isViewed(file)).length;
  const unread = files.filter(isUnread).length;
  const total = (count: "added" | "removed"): number => files.reduce((sum, file) => sum + file[count], 0);
  return (
    <p class="summary">
      {counted(files.length, "file")}
      {conflicts > 0 && `, ${conflicts.toLocaleString()} in conflict`}
      {viewed > 0 && `, ${viewed.toLocaleString()} viewed`}
      {unread > 0 && `, ${unread.toLocaleString()} not counted`}
      <Counts added={total("added")} removed={total("removed")} />
    </p>
  );
}
