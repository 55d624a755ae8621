import { mkdirSync } from "node:fs";
import { createFile, removeFile } from "../../client/files.ts";
import { runHerdr } from "../../client/herdr.ts";
import type { Origin } from "../../client/origin.ts";
import { codeOf, meansFull, messageOf } from "../../protocol/errors.ts";
import { type MailboxName, mailboxFolder } from "../../protocol/paths.ts";
import { type Finding, fail, ok, skip, warn } from "./finding.ts";

export function checkMailbox(home: string): Finding {
  const [folder, sandbox] = [mailboxFolder(home, "rpc"), mailboxFolder(home, "sandbox")];
  const fault = writeFault(home, "rpc");
  if (!fault) return ok("mailbox", `${folder} can be written`);
  const detail = `cannot write ${folder} (${fault})`;
  if (!writeFault(home, "sandbox")) {
    return warn("mailbox", `${detail}, so requests go through ${sandbox}`, "none is needed inside an agent's sandbox");
  }
  const full = meansFull(fault);
  return fail("mailbox", detail, full ? "free some space on that disk" : `allow writes to ${sandbox}`);
}

export function writeFault(home: string, mailbox: MailboxName): string | undefined {
  const folder = mailboxFolder(home, mailbox);
  const probe = `${folder}/${crypto.randomUUID()}.tmp`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    createFile(probe, "probe");
    return undefined;
  } catch (error) {
    return codeOf(error) ?? messageOf(error);
  } finally {
    removeFile(probe);
  }
}

/** `present` says whether a listener has a presence file here, and so hears requests without herdr's help. */
export async function checkHerdr(origin: Origin, present: boolean): Promise<Finding> {
  if (origin.kind === "desk") return skip("herdr", "not in a herdr pane, so this asks from the desk");
  const outcome = await runHerdr(origin, ["pane", "get", origin.pane]);
  if (outcome.ok) return ok("herdr", `pane ${origin.pane} of session ${origin.session}`);
  const { message } = outcome.error;
  const cut = message.lastIndexOf("; ");
  const [detail, fix] = [message.slice(0, cut), message.slice(cut + 2)];
  if (outcome.refused) return fail("herdr", detail, fix);
  return present
    ? warn("herdr", detail, "none is needed inside an agent's sandbox; elsewhere, start herdr")
    : fail("herdr", detail, `start herdr, or ${fix}`);
}
