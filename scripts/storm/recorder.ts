import { Database } from "bun:sqlite";
import { appendFileSync, closeSync, openSync, readSync } from "node:fs";
import { JOURNAL_ENTRIES, Journal } from "../../src/store/journal.ts";
import type { Ledger } from "./ledger.ts";
import { payloadOf } from "./plan.ts";
import { type Listener, siteName, type World } from "./world.ts";

/** Moves what the listeners have done, journalled and logged into the ledger, as the storm goes. */
export class Recorder {
  /** How far each file and journal has been read. */
  private readonly places = new Map<string, number>();
  private readonly buffer = Buffer.alloc(2 ** 20);

  constructor(
    private readonly world: World,
    private readonly ledger: Ledger,
  ) {}

  catchUp(): void {
    for (const file of ["clipboard", "notified"]) while (this.readEffects(file));
    for (const listener of this.world.listeners) {
      this.readLog(listener);
      try {
        this.readJournal(listener);
      } catch {
        // A store cannot always be opened while its disk is full or its listener frozen. The entries wait.
      }
    }
  }

  /** False once there is no more. */
  private readEffects(file: string): boolean {
    const from = this.places.get(file) ?? 0;
    const descriptor = openSync(this.world.laptop.at(file), "a+");
    const read = this.buffer.subarray(0, readSync(descriptor, this.buffer, 0, this.buffer.length, from));
    closeSync(descriptor);
    const length = read.lastIndexOf("\n") + 1;
    this.places.set(file, from + length);
    for (const [line, token = "", index] of read.toString("utf8", 0, length).matchAll(/^(call-(\d+))\|.*\n/gm))
      this.ledger.add(
        "effects",
        token,
        file === "notified" || line === payloadOf({ index: Number(index) }),
        Date.now(),
      );
    return length > 0;
  }

  private readJournal({ name, state }: Listener): void {
    using database = new Database(`${state}/ovvi.sqlite`, { readonly: true });
    for (const entry of new Journal(database).from(this.places.get(name) ?? 0, JOURNAL_ENTRIES)) {
      const { seq, id, command, machine, outcome, message } = entry;
      this.ledger.add("entries", name, seq, id, command, siteName(machine), outcome, message);
      this.places.set(name, seq + 1);
    }
  }

  private readLog({ name, lives }: Listener): void {
    for (const life of lives) {
      const { child, stdout, stderr } = life;
      if (stdout || stderr) appendFileSync(`${this.ledger.folder}/${name}.log`, stdout + stderr);
      [life.stdout, life.stderr] = ["", ""];
      for (const [line] of `${stdout}${stderr}`.matchAll(/unexpected: .*/g))
        this.ledger.find("crash", `${name}: ${line}`);
      const end = child.exitCode ?? child.signalCode;
      const key = `${name} ${lives.indexOf(life)}`;
      if (!end || end === "SIGKILL" || this.places.has(key)) continue;
      this.places.set(key, 0);
      this.ledger.find("crash", `the ${name} listener ended with ${end}: ${stderr.slice(-300)}`);
    }
  }
}
