import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { ROOT } from "./home.ts";

/** Where each version of each package is installed. A second one lies inside the package that needs it. */
function installed() {
  const packages = new Map<string, Map<string, string>>();
  const patterns = ["", "*/node_modules/", "@*/*/node_modules/"].flatMap((within) => [`${within}*`, `${within}@*/*`]);
  for (const pattern of patterns) {
    for (const path of new Bun.Glob(`${pattern}/package.json`).scanSync({
      cwd: `${ROOT}/node_modules`,
      absolute: true,
    })) {
      const name = dirname(path).split("/node_modules/").at(-1);
      const { version } = JSON.parse(readFileSync(path, "utf8"));
      packages.set(name, (packages.get(name) ?? new Map()).set(version, dirname(path)));
    }
  }
  return packages;
}

/** A package registry on loopback that offers the checkout's `node_modules`. `asked` has the names it was asked for. */
export function serveRegistry() {
  const asked = new Set<string>();
  const packages = installed();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request): Promise<Response> {
      const [name = "", tarball] = decodeURIComponent(new URL(request.url).pathname).slice(1).split("/-/");
      asked.add(name);
      const folders = packages.get(name) ?? new Map<string, string>();
      const folder = folders.get(tarball);
      if (folders.size === 0) return new Response("{}", { status: 404 });
      if (folder) {
        const paths = [...new Bun.Glob("**").scanSync(folder)].filter((path) => !path.startsWith("node_modules/"));
        const files = paths.map(async (path) => [`package/${path}`, await Bun.file(`${folder}/${path}`).bytes()]);
        const archive = new Bun.Archive(Object.fromEntries(await Promise.all(files)), { compress: "gzip", level: 1 });
        return new Response(await archive.bytes());
      }
      const releases = [...folders].map(async ([version, folder]) => [
        version,
        {
          ...(await Bun.file(`${folder}/package.json`).json()),
          dist: { tarball: `${server.url}${name}/-/${version}` },
        },
      ]);
      const versions = Object.fromEntries(await Promise.all(releases));
      return Response.json({ name, "dist-tags": { latest: Object.keys(versions)[0] }, versions });
    },
  });
  return { url: server.url.href, asked, [Symbol.asyncDispose]: () => server.stop(true) };
}
