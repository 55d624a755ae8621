import { oneLine, shorten } from "../protocol/text.ts";
import type { Note } from "./note.ts";

/** Requests that were queued arrive within moments of each other. */
const QUIET_MS = 700;
const LINES = 5;

interface Batch {
  /** The newest few. */
  notes: Note[];
  count: number;
  timer?: ReturnType<typeof setTimeout>;
}

/** Notifications that may neither be shown now nor be lost. Each batch is shown as one, once its limit allows. */
export class Digest {
  private readonly batches = new Map<string, Batch>();

  /** `show` gives false while the note's limit is not yet free. */
  constructor(private readonly show: (note: Note) => boolean) {}

  /** A machine's late ones make one batch, and the others one for each asker. */
  add(note: Note): void {
    const { late, sender } = note;
    const key = late ? `queued on ${sender.machineId}` : note.key;
    const batch = this.batches.get(key) ?? { notes: [], count: 0 };
    this.batches.set(key, batch);
    batch.notes = [...batch.notes, note].slice(-LINES);
    batch.count++;
    if (late || !batch.timer) this.schedule(key, batch);
  }

  private schedule(key: string, batch: Batch): void {
    clearTimeout(batch.timer);
    batch.timer = setTimeout(() => {
      if (this.show({ ...summaryOf(batch), key })) this.batches.delete(key);
      else this.schedule(key, batch);
    }, QUIET_MS);
  }
}

function summaryOf({ notes, count }: Batch): Note {
  const last = notes.at(-1) as Note;
  if (count === 1) return last;
  const lines = notes.map(({ title, body }) => shorten(oneLine(body ? `${title}: ${body}` : title), 100));
  return { ...last, title: `${count} notifications from ${last.sender.machine}`, body: lines.join("\n") };
}
