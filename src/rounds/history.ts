import { hash } from "node:crypto";
import * as v from "valibot";
import type { Round } from "../comments/comment.ts";
import { RoundSchema } from "../comments/schemas.ts";
import { PLAN, type ReviewSubject } from "../comments/scope.ts";
import type { MachineApi } from "../machine/contract.ts";
import { gather } from "../machine/files.ts";
import { codeOf } from "../protocol/errors.ts";
import { reviewsFolder } from "../protocol/paths.ts";
import { inPieces } from "../rpc/flow.ts";
import { fromJson } from "../store/json.ts";

const MIB = 2 ** 20;
/** A machine is not trusted, so only the latest rounds are read, up to these limits. */
const [MAX_ROUNDS, MAX_ROUND_BYTES, MAX_ALL_BYTES] = [1000, 2 * MIB, 32 * MIB];
const READ_AT_ONCE = 16;
const Base = v.pipe(v.string(), v.regex(/^refs\/\S{1,1000}$/));

export interface HistoryState {
  /** Oldest first. */
  rounds: Round[];
  /** The ids of the threads that the person has resolved. */
  resolved: Set<string>;
  /** As `readBase` gives it. */
  base?: string;
}

/** A review's sent rounds, which are files on the subject's machine, so that every listener has them. */
export class ReviewHistory {
  readonly id: string;
  readonly folder: string;
  /** The folder for the git objects that the rounds need and that the repository lacks. */
  readonly objects: string;
  private readonly known = new Map<string, { round?: Round; bytes: number }>();

  constructor(
    private readonly machine: MachineApi,
    readonly subject: ReviewSubject,
    /** Is called after each change that is made through this object. */
    private readonly changed = (): void => {},
  ) {
    const { kind, path, branch } = subject;
    // A plan's path is its agent's key, which begins with an id that each listener chooses for the machine.
    const name = kind === PLAN ? path.slice(path.indexOf(",")) : path;
    this.id = hash("sha256", JSON.stringify([kind, name, branch])).slice(0, 32);
    this.folder = `${reviewsFolder("~")}/${this.id}`;
    this.objects = `${this.folder}/objects`;
  }

  /** Returns the history of another branch of the same repository. */
  ofBranch(branch: string): ReviewHistory {
    return new ReviewHistory(this.machine, { ...this.subject, branch }, this.changed);
  }

  /** Gives the rounds to a renamed branch, unless that has any. */
  async moveTo(branch: string): Promise<void> {
    await this.machine.reviews.rename({ from: this.id, to: this.ofBranch(branch).id });
  }

  async read(): Promise<HistoryState> {
    const names = await this.names();
    const files = names
      .filter((name) => name.endsWith(".round"))
      .slice(-MAX_ROUNDS)
      .reverse();
    const [rounds, unheard] = [[] as Round[], new Set(names.filter((name) => name.endsWith(".unheard")))];
    for (let [at, bytes] = [0, 0]; at < files.length && bytes < MAX_ALL_BYTES; at += READ_AT_ONCE) {
      for (const read of await Promise.all(files.slice(at, at + READ_AT_ONCE).map((name) => this.readRound(name)))) {
        bytes += read.bytes;
        if (!read.round) continue;
        rounds.push(unheard.has(`${read.round.id}.unheard`) ? { ...read.round, note: "", comments: [] } : read.round);
      }
    }
    const marks = new Set(names.filter((name) => name.endsWith(".resolved")));
    const ids =
      marks.size > 0 ? rounds.flatMap(({ comments }) => comments.map(({ id, replyTo }) => replyTo ?? id)) : [];
    const base = names.includes("base") ? await this.readBase() : undefined;
    return { rounds: rounds.reverse(), base, resolved: new Set(ids.filter((id) => marks.has(markOf(id)))) };
  }

  /** Yields at once, and whenever any listener has changed the review. */
  watch(signal: AbortSignal): AsyncIterable<unknown> {
    return this.machine.files.watch({ path: this.folder }, signal);
  }

  /** Returns an id that sorts after every round's, whatever the clocks of the other listeners say. */
  async nextRoundId(): Promise<string> {
    const last = (await this.names()).findLast((name) => /^\d{13}-\w+\.round$/.test(name));
    return `${Math.max(Date.now(), Number(last?.slice(0, 13) ?? 0) + 1)}-${crypto.randomUUID().slice(0, 8)}`;
  }

  /** `beside` has the contents of the round's other files, by their endings. */
  async addRound(round: Round, beside: { text?: string; files?: string }): Promise<void> {
    const others = Object.entries(beside).filter(([, contents]) => contents !== undefined);
    await Promise.all(others.map(([ending, contents]) => this.put(`${round.id}.${ending}`, contents)));
    await this.put(`${round.id}.round`, JSON.stringify(round));
  }

  /** A round that was not heard keeps what it showed, but none of what it said. */
  setHeard(id: string, wasHeard: boolean): Promise<void> {
    return wasHeard ? this.remove(`${id}.unheard`) : this.put(`${id}.unheard`, "");
  }

  async removeRound(id: string): Promise<void> {
    for (const ending of ["round", "text", "files", "seen"]) await this.remove(`${id}.${ending}`);
  }

  setResolved(thread: string, resolved: boolean): Promise<void> {
    return resolved ? this.put(markOf(thread), "") : this.remove(markOf(thread));
  }

  /** Returns the full name of the branch that the person has chosen as the base. */
  readBase(): Promise<string | undefined> {
    return this.readJson("base", Base);
  }

  setBase(ref: string | undefined): Promise<void> {
    return ref === undefined ? this.remove("base") : this.put("base", JSON.stringify(v.parse(Base, ref)));
  }

  /** Returns undefined for a file that is missing or damaged. */
  async readJson<Value>(name: string, schema: v.GenericSchema<unknown, Value>): Promise<Value | undefined> {
    return fromJson(schema, await this.readText(name));
  }

  async readText(name: string, limit = MAX_ALL_BYTES): Promise<string | undefined> {
    const chunks = this.machine.files.read({ path: `${this.folder}/${name}`, limit }, new AbortController().signal);
    return gather(chunks, limit).then(String, asMissing);
  }

  async put(name: string, text: string): Promise<void> {
    const { signal } = new AbortController();
    await Array.fromAsync(this.machine.reviews.put({ review: this.id, name }, signal, inPieces(Buffer.from(text))));
    this.changed();
  }

  private async remove(name: string): Promise<void> {
    await this.machine.reviews.remove({ review: this.id, name });
    this.changed();
  }

  private async names(): Promise<string[]> {
    const listing = await this.machine.files.list({ path: this.folder }).catch(asMissing);
    return listing?.entries.map(({ name }) => name).sort() ?? [];
  }

  private async readRound(name: string): Promise<{ round?: Round; bytes: number }> {
    const known = this.known.get(name);
    if (known) return known;
    const text = await this.readText(name, MAX_ROUND_BYTES);
    const round = fromJson(RoundSchema, text);
    const read = { round: `${round?.id}.round` === name ? round : undefined, bytes: text?.length ?? 0 };
    this.known.set(name, read);
    return read;
  }
}

/** Returns the id of a round that has moved here from a listener's store. */
export function storedRoundId(time: number): string {
  return `${Math.floor(time)}-stored`;
}

export function isStored({ id, time }: Round): boolean {
  return id === storedRoundId(time);
}

function markOf(thread: string): string {
  return `${hash("sha1", thread)}.resolved`;
}

function asMissing(error: unknown): undefined {
  if (["ENOENT", "ENOTDIR", "not_a_file", "too_large"].includes(codeOf(error) ?? "")) return undefined;
  throw error;
}
