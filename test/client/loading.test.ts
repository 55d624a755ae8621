import { expect, test } from "bun:test";
import { bundleClient, CLIENT_ENTRIES } from "../../scripts/client.ts";
import { ROOT } from "../support/home.ts";

test.each(CLIENT_ENTRIES)("%s loads no package, and of the runtime's modules only node:fs", async (entry) => {
  const { metafile } = await bundleClient(`${ROOT}/${entry}`);
  const imports = Object.values(metafile.inputs).flatMap(({ imports }) => imports);
  const eager = imports.filter(({ kind }) => kind === "import-statement").map(({ path }) => path);
  const foreign = eager.filter((path) => path.includes("node_modules") || !path.includes("src/"));
  expect(new Set(foreign)).toEqual(new Set(["fs"]));
});
