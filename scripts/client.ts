import { dirname, join } from "node:path";

/** Bundles the client alone, because sharing modules with the rest would split it into chunks that each call loads. */
export async function bundleClient(main: string): Promise<{ code: string; metafile?: Bun.BuildMetafile }> {
  const agents = join(dirname(main), "agents/");
  const withoutLoadedParts: Bun.BunPlugin = {
    name: "leave out the parts that an adapter loads on demand",
    setup(build) {
      build.onResolve({ filter: /^\.\/[\w-]+\.ts$/ }, ({ path, importer, kind }) =>
        kind === "dynamic-import" && importer.startsWith(agents)
          ? { path: join(dirname(importer), path), external: true }
          : undefined,
      );
    },
  };
  const { outputs, metafile } = await Bun.build({
    entrypoints: [main],
    target: "bun",
    external: ["*/cli/run.ts"],
    plugins: [withoutLoadedParts],
    metafile: true,
  });
  return { code: await (outputs[0] as Blob).text(), metafile };
}
