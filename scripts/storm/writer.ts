import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { scopeOf } from "../../src/comments/scope.ts";
import { messageOf } from "../../src/protocol/errors.ts";
import type { PairedWindow } from "../../test/support/paired-window.ts";
import { upload } from "../../test/support/upload.ts";
import { payloadOf } from "./callers.ts";
import type { Ledger } from "./ledger.ts";
import type { Person } from "./person.ts";
import { type Step, tokenOf } from "./plan.ts";
import { type Site, siteName } from "./world.ts";

const DRAFTS = 16;

/** Does what the person does unasked in one listener's window: types drafts and drops files. */
export class Writer {
  /** By key, the last text that the listener accepted, and then any that it may have kept without saying so. */
  private readonly drafts = new Map<string, string[]>();
  private readonly typing = new Set<string>();

  constructor(
    private readonly person: Person,
    private readonly ledger: Ledger,
  ) {}

  async act(step: Step, site: Site): Promise<void> {
    const { command } = step;
    const { window } = this.person;
    const began = Date.now();
    const acting = window && (command === "drop" ? this.drop(step, site, window) : this.type(step, window));
    const fault = acting ? await acting.then(() => "", messageOf) : "the window is not connected";
    const ending = fault ? "failed" : "ok";
    this.ledger.add(
      "runs",
      tokenOf(step),
      command,
      command,
      site.name,
      "window",
      ending,
      null,
      began,
      Date.now(),
      0,
      fault,
    );
  }

  async checkDrafts(): Promise<void> {
    for (const key of this.drafts.keys()) await this.checkDraft(key, this.person.window as PairedWindow);
  }

  private async drop(step: Step, { name, home }: Site, window: PairedWindow): Promise<void> {
    const machine = window.world.machines.find((machine) => siteName(machine.name) === name)?.id ?? "";
    const text = payloadOf(step).repeat(100);
    const path = await upload(window, { scope: scopeOf(machine, "explorer", "/") }, tokenOf(step), new Blob([text]));
    if (path.startsWith(`${home.path}/`) && existsSync(path) && readFileSync(path, "utf8") === text)
      rmSync(dirname(path), { recursive: true });
    else this.ledger.find("wrong answer", `${tokenOf(step)}, a drop on ${name}, is not whole at ${path}`);
  }

  private async type(step: Step, window: PairedWindow): Promise<void> {
    const key = `draft-${(step.index >> 1) % DRAFTS}`;
    if (this.typing.has(key)) throw new Error("that draft is being typed");
    this.typing.add(key);
    try {
      await this.checkDraft(key, window);
      const text = payloadOf(step);
      this.drafts.get(key)?.push(text);
      const pieces = (async function* () {
        yield* [text.slice(0, 10), text.slice(10)];
      })();
      await Array.fromAsync(window.api.drafts.keep({ key, title: key }, new AbortController().signal, pieces));
      this.drafts.set(key, [text]);
    } finally {
      this.typing.delete(key);
    }
  }

  private async checkDraft(key: string, { api }: PairedWindow): Promise<void> {
    const texts = this.drafts.get(key);
    if (!texts) return;
    const text = (await Array.fromAsync(api.drafts.read({ key }, new AbortController().signal))).slice(1).join("");
    if (texts.includes(text)) return;
    const [kept, found] = [texts[0], text].map((whole) => whole?.split("|")[0] || "nothing");
    this.ledger.find(
      "a draft or comment lost",
      `${this.person.listener.name} kept ${kept} as ${key}, and has ${found}`,
    );
  }
}
