/** Lets up to `width` jobs run at once. The rest wait, in order. */
export class Semaphore {
  private running = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly width: number) {}

  /** A job can call `stepAside` to give up its slot early, when all that it has left to do is wait. */
  async run<Result>(job: (stepAside: () => void) => Promise<Result>): Promise<Result> {
    if (this.running < this.width) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    let held = true;
    const stepAside = (): void => {
      if (!held) return;
      held = false;
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    };
    try {
      return await job(stepAside);
    } finally {
      stepAside();
    }
  }
}
