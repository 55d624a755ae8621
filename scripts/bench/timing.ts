import { type Home, OVVI } from "../../test/support/home.ts";
import type { Env } from "../../test/support/process.ts";

export interface Timing {
  median: number;
  p95: number;
}

/** Does one thing and gives the milliseconds it took. */
export type Trial = () => number | Promise<number>;

export function summarise(samples: number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? 0;
  return { median: at(0.5), p95: at(0.95) };
}

/** Runs the trials in turn, so that whatever else the machine does falls on all alike. */
export async function race<Name extends string>(
  trials: Record<Name, Trial>,
  rounds: number,
): Promise<Record<Name, Timing>> {
  const entries = Object.entries<Trial>(trials).map(([name, trial]) => ({ name, trial, samples: [] as number[] }));
  const warmUp = Math.ceil(rounds / 10);
  for (let round = -warmUp; round < rounds; round++) {
    for (const { trial, samples } of entries) {
      const ms = await trial();
      if (round >= 0) samples.push(ms);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, summarise(samples)])) as Record<Name, Timing>;
}

/** From the start of a process to its exit, which must be a success. */
export function program(home: Home, argv: string[], env: Env = {}): Trial {
  return async () => {
    const start = performance.now();
    const child = Bun.spawn(argv, { env: { ...home.env, ...env }, cwd: home.path, stdout: "ignore" });
    const code = await child.exited;
    const ms = performance.now() - start;
    if (code !== 0) throw new Error(`${argv.join(" ")} exited with ${code}`);
    return ms;
  };
}

export function info(home: Home, env?: Env): Trial {
  return program(home, [OVVI, "info"], env);
}

/** The least that any compiled Bun program costs. */
export async function emptyProgram(home: Home): Promise<Trial> {
  const outfile = home.at("empty");
  await Bun.build({
    entrypoints: [home.write("empty.ts", "")],
    compile: { outfile, autoloadDotenv: false, autoloadBunfig: false },
  });
  return program(home, [outfile]);
}
