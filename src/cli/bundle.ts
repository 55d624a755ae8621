import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { replaceFile } from "../machine/local/replace.ts";
import { OvviError } from "../protocol/errors.ts";
import { isWithin } from "../protocol/paths.ts";
import { defineVerb } from "./verb.ts";

/** Bundling has its own process, so that a hang or a crash cannot harm the listener. */
export const bundlePlugin = defineVerb({
  name: "bundle-plugin",
  summary: "Bundle the plugin in this folder",
  args: { source: { type: "positional", required: true }, entry: { type: "positional", required: true } },
  async run({ source, entry }) {
    const folder = resolve(dirname(entry));
    let existing = folder;
    while (!existsSync(existing)) existing = dirname(existing);
    if (!isWithin(realpathSync(existing), process.cwd())) {
      throw new OvviError("failed", `the entry ${entry} leads out of the plugin's folder`);
    }
    const { success, logs, outputs } = await Bun.build({
      entrypoints: [source],
      target: "browser",
      naming: { entry: `${basename(entry, ".js")}.[ext]` },
      // A macro would run the plugin's code here, outside its frame. Bun's types do not list the option yet.
      ...{ macros: false },
      throw: false,
    });
    for (const log of logs) console.error(log);
    if (!success) return 1;
    mkdirSync(folder, { recursive: true });
    for (const output of outputs)
      replaceFile(`${folder}/${basename(output.path)}`, new Uint8Array(await output.arrayBuffer()), 0o644);
    return 0;
  },
});
