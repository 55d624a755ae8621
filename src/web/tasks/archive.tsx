import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import { shortFolder } from "../../protocol/text.ts";
import { counted } from "../../text/count.ts";
import { useAgentScreen, useHome, useLink, useRouter, useToasts } from "../state/parts.ts";
import { type Row, rowIdentity } from "../state/rows.ts";
import { Button } from "../ui/button.tsx";
import { Drawer } from "../ui/drawer.tsx";
import { asSentence } from "../ui/sentence.tsx";
import { RemovalWords, removedWords, useRemoval } from "./removal.tsx";
import "./form.css";

/** Offers to archive the agent whose screen it was opened on, and closes if the window goes to another. */
export function ArchivePanel(): VNode | null {
  const router = useRouter();
  const row = useAgentScreen().row.value;
  const first = useRef(row).current;
  const isSame = first && row && rowIdentity(first) === rowIdentity(row);
  useLayoutEffect(() => void (isSame || router.closePanel()), [isSame]);
  return isSame ? <Archive row={row} run={first.agent?.run} /> : null;
}

function Archive({ row, run }: { row: Row; run?: string }): VNode {
  const link = useLink();
  const home = useHome();
  const router = useRouter();
  const { toast } = useToasts();
  const { machine, folder = "", state } = { ...row.agent, machine: row.machine };
  const { removal, isRead, fault: unread, readAgain } = useRemoval({ machine, folder, agent: row.key });
  const [isBusy, setBusy] = useState(false);
  const [fault, setFault] = useState<string>();

  async function archive(digest?: string): Promise<void> {
    setBusy(true);
    setFault(undefined);
    try {
      if (row.gone && row.agent?.pane) await link.call("tasks.closeLeftPane", { at: row.agent.pane });
      const kept = row.gone ? 0 : await link.call("tasks.archive", { agent: row.key, run });
      const cards =
        kept > 0 && `${counted(kept, "card")} with unsent work ${kept > 1 ? "stay" : "stays"} under Terminals.`;
      const removed =
        digest &&
        (await link.call("tasks.remove", { machine, folder, agent: row.key, digest }, new AbortController().signal));
      toast(["Archived.", typeof removed === "boolean" && removedWords(removed), cards].filter(Boolean).join(" "));
      if (router.panel.peek() !== "archive") return;
      router.closePanel();
      home.show();
    } catch (error) {
      setFault(asSentence(messageOf(error)));
      if (router.panel.peek() !== "archive") toast(asSentence(messageOf(error)));
      readAgain();
    }
    setBusy(false);
  }

  const mayRemove = removal && !removal.obstacle;
  return (
    <Drawer title="Archive" closeLabel="Close without archiving">
      <div class="task-panel">
        <p>
          <b>{row.title}</b>{" "}
          {row.gone
            ? "has ended."
            : `will end${state === "working" ? " in the middle of its work" : ""}, and its cards will close.`}{" "}
          {row.agent?.title && "Its conversation stays under Ended, where you can resume it."}
        </p>
        {removal && <RemovalWords removal={removal} />}
        {isRead && !removal && (
          <p class="source">
            Nothing in {shortFolder(folder)} is touched. {unread && asSentence(unread)}
          </p>
        )}
        {fault && (
          <p class="trouble" role="alert">
            {fault}
          </p>
        )}
        {/* The buttons wait for the worktree's words, which would move them. */}
        {isRead ? (
          <div class="actions">
            {mayRemove && (
              <Button primary disabled={isBusy} onClick={() => archive(removal.digest)}>
                Archive and remove the worktree
              </Button>
            )}
            <Button primary={!mayRemove} disabled={isBusy} onClick={() => archive()}>
              {removal ? "Archive and keep the worktree" : "Archive"}
            </Button>
          </div>
        ) : (
          <p role="status">Looking at its folder…</p>
        )}
      </div>
    </Drawer>
  );
}
