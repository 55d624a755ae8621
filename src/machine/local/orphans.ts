import { readdirSync } from "node:fs";
import { isRequestId } from "../../protocol/id.ts";
import { MAILBOXES } from "../../protocol/paths.ts";
import type { Orphan } from "../contract.ts";
import type { Mailbox } from "./mailbox.ts";

/** The requests that `listener` has taken and not answered. Each of its tickets begins with its id. */
export async function* orphansOf(mailbox: Mailbox, listener: string): AsyncGenerator<Orphan> {
  for (const name of MAILBOXES) {
    mailbox.prepare(name);
    for (const file of readdirSync(mailbox.folder(name))) {
      const [id = "", ending] = file.split(".");
      const orphan = ending === "ticket" && isRequestId(id) && mailbox.retake({ mailbox: name, id }, listener);
      if (orphan) yield orphan;
    }
  }
}
