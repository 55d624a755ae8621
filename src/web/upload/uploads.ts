import { type Signal, signal } from "@preact/signals";
import { messageOf } from "../../protocol/errors.ts";
import type { UploadDestination } from "../../server/api/uploads.ts";
import type { ListenerLink } from "../state/link.ts";
import { paneKey } from "../state/world.ts";
import { quotedPath } from "./insertion.ts";
import { sendFile, type UploadProgress } from "./send.ts";

const MAX_FILES = 100;

/** A terminal or a text box that takes files. `part` tells apart the boxes of one destination. */
export interface UploadTarget {
  to: UploadDestination;
  part?: string;
}

/** The terminal or text box that is now on the screen for an upload target. */
export interface Receiver {
  focus(): void;
  /** Returns false if the text cannot be inserted now. */
  insert(text: string): boolean;
}

export interface Upload {
  id: number;
  place: UploadTarget;
  file: File;
  stop: AbortController;
  progress: Signal<UploadProgress | undefined>;
  /** The outcome is the upload's error, or the quoted path of a file that has arrived and is not yet inserted. */
  outcome: Signal<{ fault: string } | { text: string } | undefined>;
}

export function placeKey({ to, part = "" }: UploadTarget): string {
  return `${"at" in to ? paneKey(to.at) : JSON.stringify(to)} ${part}`;
}

/** This window's uploads, which go on while the person looks at something else. */
export class Uploads {
  readonly all: Signal<readonly Upload[]> = signal([]);
  private readonly receivers: Signal<readonly { key: string; receiver: Receiver }[]> = signal([]);
  /** The last job of each target. A target's files go one after another, so that their paths keep their order. */
  private readonly lastJobs = new Map<string, Promise<void>>();
  private lastId = 0;

  constructor(
    private readonly link: ListenerLink,
    private readonly toast: (text: string) => void,
  ) {}

  /** Registers a receiver, and returns a function that unregisters it. */
  enter(place: UploadTarget, receiver: Receiver): () => void {
    this.receivers.value = [...this.receivers.peek(), { key: placeKey(place), receiver }];
    return () => {
      this.receivers.value = this.receivers.peek().filter((entry) => entry.receiver !== receiver);
    };
  }

  receiverAt(place: UploadTarget): Receiver | undefined {
    return this.receivers.value.findLast(({ key }) => key === placeKey(place))?.receiver;
  }

  add(place: UploadTarget, files: File[]): void {
    if (files.length > MAX_FILES) {
      this.toast(`Send at most ${MAX_FILES} files at once, or an archive of them.`);
      return;
    }
    const key = placeKey(place);
    this.receiverAt(place)?.focus();
    for (const file of files) {
      const [id, stop] = [++this.lastId, new AbortController()];
      const upload: Upload = { id, place, file, stop, progress: signal(undefined), outcome: signal(undefined) };
      this.all.value = [...this.all.value, upload];
      const job: Promise<void> = Promise.resolve(this.lastJobs.get(key)).then(async () => {
        await this.send(upload);
        if (this.lastJobs.get(key) === job) this.lastJobs.delete(key);
      });
      this.lastJobs.set(key, job);
    }
  }

  /** Removes the upload from the list, and cancels it if it is still under way. */
  remove(upload: Upload): void {
    upload.stop.abort();
    this.all.value = this.all.value.filter((other) => other !== upload);
  }

  isSending(): boolean {
    return this.all.value.some(({ outcome }) => !outcome.value);
  }

  /** Whether a message must wait for an upload, and if so tells the person. With no `part`, any box counts. */
  holdsBack({ to, part }: UploadTarget): boolean {
    const isFor = (place: UploadTarget): boolean => placeKey({ to, part: part ?? place.part }) === placeKey(place);
    const holds = this.all.value.some(({ place, outcome }) => !outcome.value && isFor(place));
    if (holds) this.toast("A file is still on its way. Wait for it, or cancel it.");
    return holds;
  }

  private async send(upload: Upload): Promise<void> {
    const { place, file, stop, progress, outcome } = upload;
    const tell = (latest: UploadProgress): void => {
      progress.value = latest;
    };
    try {
      const { path, note } = (await sendFile(this.link, place.to, file, tell, stop.signal)) ?? {};
      if (path === undefined) return;
      const text = quotedPath(path);
      if (note) this.toast(note);
      if (this.receiverAt(place)?.insert(text)) this.remove(upload);
      else outcome.value = { text };
    } catch (error) {
      outcome.value = { fault: messageOf(error) };
    }
  }
}
