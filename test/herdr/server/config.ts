import * as v from "valibot";

const ConfigFile = v.object({
  terminal: v.optional(v.object({ default_shell: v.optional(v.string()) })),
  ui: v.optional(v.object({ toast: v.optional(v.object({ delivery: v.optional(v.string()) })) })),
});

export type Config = { shell?: string; toastDelivery?: string };

/** Read once, at start. A missing or broken file gives the defaults. */
export async function readConfig(path: string): Promise<Config> {
  try {
    const { terminal, ui } = v.parse(ConfigFile, Bun.TOML.parse(await Bun.file(path).text()));
    return { shell: terminal?.default_shell, toastDelivery: ui?.toast?.delivery };
  } catch {
    return {};
  }
}
