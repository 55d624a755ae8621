import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useBrowserState, useRouter } from "../state/parts.ts";
import { onDemand } from "../ui/on-demand.tsx";

const PRELOAD_MS = 2000;

const loadNewTask = async (): Promise<() => VNode> => (await import("../tasks/new-task.tsx")).NewTask;
const NewTask = onDemand<object>(loadNewTask);
const EndedList = onDemand(async () => (await import("../ended/list.tsx")).EndedList);
const EndedConversation = onDemand(async () => (await import("../ended/conversation.tsx")).EndedConversation);

/** Draws the screen for a new task, the ended conversations, or one of those, if the route leads there. */
export function TaskScreens(): VNode | null {
  const at = useRouter().at.value;
  const { phone } = useBrowserState();
  // A person at a keyboard types their prompt straight after the click.
  useEffect(() => {
    const timer = setTimeout(() => phone.value || loadNewTask().catch(() => {}), PRELOAD_MS);
    return () => clearTimeout(timer);
  }, []);
  if (at?.name === "new") return <NewTask />;
  if (at?.name === "ended") return <EndedList find={at.find ?? ""} />;
  return at?.name === "conversation" ? <EndedConversation key={`${at.machine} ${at.id}`} {...at} /> : null;
}
