import { renameSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json";

const root = join(import.meta.dir, "..");
const outfile = join(root, "dist/ovvi");
// A running listener keeps its old file, and no caller ever starts half a binary.
const draft = `${outfile}.${process.pid}.tmp`;

await Bun.build({
  entrypoints: [join(root, "src/main.ts")],
  // Split and precompiled, so that a call loads the client's few kilobytes and parses nothing.
  splitting: true,
  bytecode: true,
  format: "esm",
  minify: true,
  define: { OVVI_VERSION: JSON.stringify(manifest.version), OVVI_REVISION: String(manifest.ovviRevision) },
  // The current folder is an agent's repository, whose files must not configure us.
  compile: { outfile: draft, autoloadDotenv: false, autoloadBunfig: false },
});
renameSync(draft, outfile);
console.log("built dist/ovvi");
