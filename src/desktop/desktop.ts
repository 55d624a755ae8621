import { isUtf8 } from "node:buffer";
import type { Config, Variant } from "../config/schema.ts";
import { spawnTied } from "../machine/local/child.ts";
import type { Environment } from "../protocol/paths.ts";
import { BUILT_IN, type DesktopJob, type DesktopVariant, notifySendMarkup } from "./builtin.ts";
import { Clicks } from "./clicks.ts";
import { runToExit, startDetached } from "./launch.ts";
import { bodyWithSource, type NotificationText } from "./push.ts";
import { chooseVariant, type DesktopEnvironment, fill } from "./variants.ts";

const APPEARANCE_LIFETIME_MS = 10_000;
const APPEARANCE_DEADLINE_MS = 1000;

export type Appearance = "light" | "dark";

/** The person's clipboard, notifications and theme, through whichever programs this computer has. */
export class Desktop {
  private readonly clicks = new Clicks();
  private lastAppearance?: { at: number; value: Promise<Appearance> };

  constructor(
    private readonly config: () => Config,
    private readonly surroundings: DesktopEnvironment,
  ) {}

  variant(job: DesktopJob): DesktopVariant | undefined {
    return chooseVariant([...this.config()[job], ...BUILT_IN[job]], this.surroundings);
  }

  exists(): boolean {
    return Boolean(this.variant("clipboard") ?? this.variant("notifier"));
  }

  /** Returns false if there is no clipboard. */
  async copy(bytes: Uint8Array): Promise<boolean> {
    const variant = this.variant("clipboard");
    if (!variant) return false;
    const isText = isUtf8(bytes) && !bytes.includes(0);
    await runToExit((isText && variant.runForText) || variant.run, this.environment(variant), bytes);
    return true;
  }

  /** Returns false if there is no notifier. */
  async notify(message: NotificationText, clicked: () => void): Promise<boolean> {
    const variant = this.variant("notifier");
    if (!variant) return false;
    const values = { ...message, markup: notifySendMarkup(bodyWithSource(message)) };
    const filled = (argv: string[]): string[] => argv.map((word) => fill(word, values));
    const env = this.environment(variant, values);
    if (variant.clickable && (await this.clicks.show(filled(variant.clickable), env, clicked))) return true;
    await runToExit(filled(variant.run), env);
    return true;
  }

  /** Returns false if there is no browser. */
  async browse(page: { file: string; url: string }): Promise<boolean> {
    const variant = this.variant("browser");
    if (variant)
      await startDetached(
        variant.run.map((word) => fill(word, page)),
        this.environment(variant, page),
      );
    return variant !== undefined;
  }

  appearance(): Promise<Appearance> {
    if (!this.lastAppearance || Date.now() - this.lastAppearance.at > APPEARANCE_LIFETIME_MS) {
      this.lastAppearance = { at: Date.now(), value: this.readAppearance().catch(() => "light") };
    }
    return this.lastAppearance.value;
  }

  private async readAppearance(): Promise<Appearance> {
    const variant = this.variant("appearance");
    if (!variant) return "light";
    const child = spawnTied(variant.run, this.environment(variant), "/");
    const timer = setTimeout(() => child.stop(), APPEARANCE_DEADLINE_MS);
    const said = await new Response(child.stdout).text().finally(() => clearTimeout(timer));
    return /dark/i.test(said) ? "dark" : "light";
  }

  private environment({ env = {} }: Variant, values: Record<string, string> = {}): Environment {
    const own = Object.entries(env).map(([name, template]) => [name, fill(template, values)]);
    return { ...this.surroundings.env, ...Object.fromEntries(own) };
  }
}
