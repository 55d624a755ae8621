import { createConsola } from "consola/core";
import { oneLine } from "../protocol/text.ts";
import { localTime } from "../text/local-time.ts";

/** Lines are dropped past this, so a terminal that is paused or a pipe that nobody reads cannot stall requests. */
const MAX_UNWRITTEN = 10_000;

export interface Logger {
  /** Logs a line that has its own timestamp. The line keeps its order, but `make` runs only when it is written. */
  line(make: () => string): void;
  tell(message: string): void;
  warn(message: string): void;
  flushed(): Promise<void>;
}

/** Makes the listener's log, which goes to standard output. */
export function createLogger(): Logger {
  const colour = Bun.enableANSIColors;
  let unwritten: (() => string)[] = [];
  let writing: Promise<void> | undefined;

  async function drain(): Promise<void> {
    // The pause lets the answer that the line is about go out first, because its caller is waiting.
    await Bun.sleep(2);
    while (unwritten.length > 0) {
      const text = unwritten.map((make) => `${make()}\n`).join("");
      unwritten = [];
      await Bun.write(Bun.stdout, text).catch(() => {});
    }
    writing = undefined;
  }

  function line(make: () => string): void {
    if (unwritten.length < MAX_UNWRITTEN) unwritten.push(make);
    writing ??= drain();
  }

  const consola = createConsola({
    level: 3,
    throttle: 0,
    reporters: [
      {
        log({ type, date, args }) {
          const warning = colour ? "\x1b[33mwarning:\x1b[0m " : "warning: ";
          line(() => `${localTime(date.toISOString())}  ${type === "warn" ? warning : ""}${oneLine(args.join(" "))}`);
        },
      },
    ],
  });
  return { line, tell: consola.info, warn: consola.warn, flushed: async () => writing };
}
