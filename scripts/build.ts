import { renameSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json";

const root = join(import.meta.dir, "..");
const outfile = join(root, "dist/ovvi");
// A running listener keeps its old file, and no caller ever starts half a binary.
const draft = `${outfile}.${process.pid}.tmp`;

const main = join(root, "src/main.ts");

// The client is bundled alone first. Sharing its modules with the rest would split it into chunks that each call loads.
const client = await Bun.build({ entrypoints: [main], target: "bun", external: ["*/cli/run.ts"] });

await Bun.build({
  entrypoints: [main],
  files: { [main]: await (client.outputs[0] as Blob).text() },
  // Split and precompiled, so that a call loads the client's few kilobytes and parses nothing.
  splitting: true,
  bytecode: true,
  format: "esm",
  minify: true,
  define: {
    OVVI_VERSION: JSON.stringify(manifest.version),
    OVVI_REVISION: String(manifest.ovviRevision),
    OVVI_PLATFORM: JSON.stringify(`${process.platform}-${process.arch}`),
  },
  // The current folder is an agent's repository, whose files must not configure us.
  // A call ends before compiling anything pays. The local verbs turn the JIT back up.
  compile: { outfile: draft, jitPolicy: 100, autoloadDotenv: false, autoloadBunfig: false },
});
renameSync(draft, outfile);
console.log("built dist/ovvi");
