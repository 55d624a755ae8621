import { dirname, join } from "node:path";

/** The entries that a call or a hook loads. */
export const CLIENT_ENTRIES = ["src/main.ts", "src/cli/dispatch.ts"];

/** Bundles an entry alone, because sharing modules with the rest would split it into chunks that each call loads. */
export async function bundleClient(entry: string): Promise<{ code: string; metafile?: Bun.BuildMetafile }> {
  const withoutLoadedParts: Bun.BunPlugin = {
    name: "leave out what loads on demand",
    setup(build) {
      build.onResolve({ filter: /^\./ }, ({ path, importer, kind }) =>
        kind === "dynamic-import" ? { path: join(dirname(importer), path), external: true } : undefined,
      );
    },
  };
  const { outputs, metafile } = await Bun.build({
    entrypoints: [entry],
    target: "bun",
    plugins: [withoutLoadedParts],
    metafile: true,
  });
  return { code: await (outputs[0] as Blob).text(), metafile };
}
