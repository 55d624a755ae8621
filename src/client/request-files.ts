import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { type Answer, decodeAnswer } from "../protocol/answer.ts";
import { codeOf, meansFull, messageOf, OvviError } from "../protocol/errors.ts";
import { MAX_ANSWER_BYTES } from "../protocol/limits.ts";
import { MAILBOXES, type MailboxName, mailboxFolder, proofPath } from "../protocol/paths.ts";
import { createFile, readPlainText, removeFile } from "./files.ts";

export interface NewRequest {
  request: string;
  ring: string;
  input?: Uint8Array;
  proof?: string;
}

/** The files of one request, as its client sees them. */
export class RequestFiles {
  private alive?: number;
  readonly folder: string;

  constructor(
    private readonly home: string,
    readonly mailbox: MailboxName,
    readonly id: string,
  ) {
    this.folder = mailboxFolder(home, mailbox);
  }

  /** Posts to the first of `mailboxes` that can be written. */
  static post(home: string, mailboxes: readonly MailboxName[], contents: NewRequest): RequestFiles {
    let failure: unknown;
    for (const mailbox of mailboxes) {
      const files = new RequestFiles(home, mailbox, crypto.randomUUID());
      try {
        files.write(contents);
        return files;
      } catch (error) {
        files.remove();
        if (meansFull(codeOf(error))) {
          throw new OvviError(
            "no_herdr",
            `cannot write the request: no space left on the disk that holds ${files.folder}`,
          );
        }
        failure = error;
      }
    }
    throw new OvviError(
      "no_herdr",
      `cannot write the mailbox (${codeOf(failure) ?? messageOf(failure)}); allow writes to ${mailboxFolder(home, "sandbox")}`,
    );
  }

  /** Finds a request that was posted earlier, in either mailbox. */
  static find(home: string, id: string): RequestFiles | undefined {
    return MAILBOXES.map((mailbox) => new RequestFiles(home, mailbox, id)).find((files) => files.exists());
  }

  /** Checks in the order of a request's life, like `remove`, and `req` again because a listener can put it back. */
  exists(): boolean {
    return ["req", "run", "exit", "req"].some((ending) => existsSync(this.path(ending)));
  }

  isTaken(): boolean {
    return !existsSync(this.path("req"));
  }

  /** Returns false when a listener won the rename, and so will run the request. */
  withdraw(): boolean {
    try {
      renameSync(this.path("req"), this.path("dead"));
    } catch {
      return false;
    }
    removeFile(this.path("dead"));
    return true;
  }

  /** Whether the listener has said that the request waits for the person. */
  isExtended(): boolean {
    return existsSync(this.path("wait"));
  }

  /** The listener watches the file grow, so neither side needs a clock. */
  beat(): void {
    try {
      this.alive ??= openSync(this.path("alive"), "wx", 0o600);
      writeSync(this.alive, ".");
    } catch {
      this.stopBeating();
    }
  }

  /** Without an `alive` file, the request stays open for as long as its other files exist. */
  stopBeating(): void {
    if (this.alive !== undefined) closeSync(this.alive);
    this.alive = undefined;
    removeFile(this.path("alive"));
  }

  isAnswered(): boolean {
    return existsSync(this.path("exit"));
  }

  readAnswer(): Answer {
    const read = (ending: string): string => readPlainText(this.path(ending), MAX_ANSWER_BYTES);
    return decodeAnswer(read("exit"), existsSync(this.path("out")) ? read("out") : "");
  }

  /** `exit` goes first, so that a collector that is killed here leaves no answer without its output. */
  removeCollected(): void {
    removeFile(this.path("exit"));
    this.remove();
    removeFile(this.path("lock"));
  }

  /** Removes the files in the order of a request's life, so that none can slip past by being renamed meanwhile. */
  remove(): void {
    for (const ending of ["tmp", "req", "run", "in", "ring", "ticket", "wait", "out", "exit"]) {
      // Looking first is cheaper than the error that a missing file throws.
      if (existsSync(this.path(ending))) removeFile(this.path(ending));
    }
    if (this.alive !== undefined) this.stopBeating();
    if (this.mailbox === "sandbox") removeFile(proofPath(this.home, this.id));
  }

  /** A request that is written as `run` is taken already, so no listener runs it. */
  write({ request, ring, input, proof }: NewRequest, ending: "req" | "run" = "req"): void {
    if (!existsSync(this.folder)) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    if (input) createFile(this.path("in"), input);
    if (proof) this.writeProof(proof);
    createFile(this.path("ring"), ring);
    createFile(this.path("tmp"), request);
    renameSync(this.path("tmp"), this.path(ending));
  }

  private writeProof(proof: string): void {
    try {
      createFile(proofPath(this.home, this.id), proof);
    } catch {
      // This process is in a sandbox after all, so its word counts for no more than any other there.
    }
  }

  path(ending: string): string {
    return `${this.folder}/${this.id}.${ending}`;
  }
}
