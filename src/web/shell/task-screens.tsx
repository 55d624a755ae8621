import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useRouter } from "../state/parts.ts";
import { EarlyBox, type EarlyProps } from "../ui/early-box.tsx";
import { onDemand } from "../ui/on-demand.tsx";

const NewTask = onDemand<EarlyProps>(async () => (await import("../tasks/new-task.tsx")).NewTask, EarlyBox);
const EndedList = onDemand(async () => (await import("../ended/list.tsx")).EndedList, EarlyBox);
const EndedConversation = onDemand(async () => (await import("../ended/conversation.tsx")).EndedConversation);

/** Draws the screen for a new task, the ended conversations, or one of those, if the route leads there. */
export function TaskScreens(): VNode | null {
  const at = useRouter().at.value;
  const early = useMemo(() => ({ text: "" }), [at?.name]);
  if (at?.name === "new") return <NewTask early={early} />;
  if (at?.name === "ended") return <EndedList find={at.find ?? ""} early={early} />;
  return at?.name === "conversation" ? <EndedConversation key={`${at.machine} ${at.id}`} {...at} /> : null;
}
