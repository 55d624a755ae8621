import * as v from "valibot";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { type Editable, readEditable } from "../../cards/editable.ts";
import { MAX_FILE_BYTES } from "../../cards/read-text.ts";
import { gather } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, Bytes, stream, typeOnly } from "../../rpc/contract.ts";
import { inPieces, textPieces } from "../../rpc/flow.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { ServerContext } from "../context.ts";
import { machineById } from "./files.ts";

/** Reads and writes the file of a pending edit. Each method names the item, so it can reach no other file. */
export const editContract = {
  edit: {
    /** Yields the file with its text left empty, and then the text in pieces. */
    read: stream(v.object({ id: Name }), typeOnly<Editable | string>()),
    /**
     * Writes the input to the file, answers the item, and drops the draft whose key is `draft`. With `over`, the call
     * fails as `changed` unless `over` is the file's hash, or is null and there is no file.
     */
    finish: stream(v.object({ id: Name, over: v.optional(v.nullable(v.string())), draft: Name }), v.never(), Bytes),
  },
};

const ENDED = "nothing waits for this edit any more";

export function editApi(context: ServerContext): Api<typeof editContract> {
  const { pending, store } = context;

  async function find(id: string): Promise<{ item: PendingItem; machine: Machine; file: Editable }> {
    const item = pending.open().find((open) => open.id === id);
    if (item?.kind !== "edit") throw new OvviError("bad_argument", ENDED);
    const machine = machineById(context, item.machineId);
    const file = await readEditable(machine, item.payload.path);
    if (file.path !== item.payload.path)
      throw new OvviError("failed", `${item.payload.path} has become a link to another file, ${file.path}`);
    return { item, machine, file };
  }

  return {
    edit: {
      async *read({ id }) {
        const { file } = await find(id);
        yield* [{ ...file, content: { ...file.content, text: "" } }, ...textPieces(file.content.text)];
      },
      async *finish({ id, over, draft }, signal, input) {
        const bytes = await gather(input ?? inPieces(new Uint8Array()), MAX_FILE_BYTES);
        const { item, machine, file } = await find(id);
        const { mailbox } = item.request;
        const waits = (await machine.mailbox.awaited({ mailbox, id })) && pending.isOpen(id);
        if (!waits || signal.aborted) throw new OvviError("bad_argument", ENDED);
        // An unchanged file is not written, because programs tell by a file's modification time whether it was edited.
        const saved = Bun.SHA256.hash(bytes, "hex") !== file.hash;
        // A sandbox could have made the path a hard link to a file that it may not write.
        const target = { path: file.path, over, exact: true, separate: mailbox === "sandbox" };
        if (saved) await Array.fromAsync(machine.files.write(target, signal, inPieces(bytes)));
        pending.answer(id, { saved });
        store.drafts.drop(draft);
        yield* [];
      },
    },
  };
}
