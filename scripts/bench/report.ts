/** Prints each figure as it comes, and counts the targets that were missed. */
export class Report {
  missed = 0;

  heading(text: string): void {
    console.log(`\n${text}`);
  }

  /** A figure with no target. */
  tell(name: string, value: string): void {
    console.log(`        ${name}: ${value}`);
  }

  check(name: string, met: boolean, value: string): void {
    if (!met) this.missed++;
    console.log(`  ${met ? "ok  " : "MISS"}  ${name}: ${value}`);
  }

  atMost(name: string, value: number, limit: number, unit: string, detail = ""): void {
    this.check(name, value <= limit, `${round(value)}${unit} (at most ${limit}${unit})${detail && `; ${detail}`}`);
  }

  ratio(name: string, ms: number, baseMs: number, limit: number): void {
    this.atMost(name, ms / baseMs, limit, "×", `${round(ms)} ms against ${round(baseMs)} ms`);
  }
}

export function round(value: number): number {
  return Number(value.toPrecision(3));
}
