import { existsSync } from "node:fs";
import { ROOT } from "./home.ts";

/** A package registry on loopback that offers the checkout's `node_modules`. `asked` has the names it was asked for. */
export function serveRegistry() {
  const asked = new Set<string>();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request): Promise<Response> {
      const [name = "", tarball] = decodeURIComponent(new URL(request.url).pathname).slice(1).split("/-/");
      const folder = `${ROOT}/node_modules/${name}`;
      asked.add(name);
      if (!existsSync(folder)) return new Response("{}", { status: 404 });
      if (tarball) {
        const paths = [...new Bun.Glob("**").scanSync(folder)];
        const files = paths.map(async (path) => [`package/${path}`, await Bun.file(`${folder}/${path}`).bytes()]);
        const archive = new Bun.Archive(Object.fromEntries(await Promise.all(files)), { compress: "gzip", level: 1 });
        return new Response(await archive.bytes());
      }
      const manifest = await Bun.file(`${folder}/package.json`).json();
      const release = { ...manifest, dist: { tarball: `${server.url}${name}/-/package.tgz` } };
      return Response.json({
        name,
        "dist-tags": { latest: manifest.version },
        versions: { [manifest.version]: release },
      });
    },
  });
  return { url: server.url.href, asked, [Symbol.asyncDispose]: () => server.stop(true) };
}
