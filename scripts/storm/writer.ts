import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { Semaphore } from "../../src/async/semaphore.ts";
import { scopeOf } from "../../src/comments/scope.ts";
import type { PairedWindow } from "../../test/support/paired-window.ts";
import { upload } from "../../test/support/upload.ts";
import type { Ledger } from "./ledger.ts";
import { payloadOf, type Step, tokenOf } from "./plan.ts";
import type { Viewer } from "./viewer.ts";
import type { Site } from "./world.ts";

const DRAFTS = 16;

/** Types drafts and drops files in one listener's window. */
export class Writer {
  /** By key, the last text that the listener accepted, and then any that it may have kept without saying so. */
  private readonly drafts = new Map<string, string[]>();
  private readonly boxes = Array.from({ length: DRAFTS }, () => new Semaphore(1));

  constructor(
    private readonly viewer: Viewer,
    private readonly ledger: Ledger,
  ) {}

  async checkDrafts(): Promise<void> {
    for (const key of this.drafts.keys()) await this.checkDraft(key, this.viewer.connected());
  }

  async drop(step: Step, { name, home }: Site): Promise<void> {
    const [window, machine] = [this.viewer.connected(), this.viewer.machine(name)];
    const text = payloadOf(step).repeat(100);
    const path = await upload(window, { scope: scopeOf(machine, "explorer", "/") }, tokenOf(step), new Blob([text]));
    if (path.startsWith(`${home.path}/`) && existsSync(path) && readFileSync(path, "utf8") === text)
      rmSync(dirname(path), { recursive: true });
    else this.ledger.find("wrong answer", `${tokenOf(step)}, a drop on ${name}, is not whole at ${path}`);
  }

  type(step: Step): Promise<void> {
    const box = (step.index >> 1) % DRAFTS;
    return (this.boxes[box] as Semaphore).run(async () => {
      const [key, window] = [`draft-${box}`, this.viewer.connected()];
      await this.checkDraft(key, window);
      const text = payloadOf(step);
      this.drafts.get(key)?.push(text);
      const pieces = (async function* () {
        yield* [text.slice(0, 10), text.slice(10)];
      })();
      await Array.fromAsync(window.api.drafts.keep({ key, title: key }, new AbortController().signal, pieces));
      this.drafts.set(key, [text]);
    });
  }

  private async checkDraft(key: string, { api }: PairedWindow): Promise<void> {
    const texts = this.drafts.get(key);
    if (!texts) return;
    const text = (await Array.fromAsync(api.drafts.read({ key }, new AbortController().signal))).slice(1).join("");
    if (texts.includes(text)) return;
    const [kept, found] = [texts[0], text].map((whole) => whole?.split("|")[0] || "nothing");
    this.ledger.find("a draft or comment lost", `${this.viewer.name} kept ${kept} as ${key}, and has ${found}`);
  }
}
