import { mkdirSync, symlinkSync } from "node:fs";
import type { Home } from "../support/home.ts";

export type Files = Record<string, string>;

/** A valid `package.json`. */
export function manifestOf(id: string, ovvi: object = {}, rest: object = {}) {
  const own = { id, name: `The ${id}`, icon: "star", api: 1, entry: "dist/index.js", ...ovvi };
  return JSON.stringify({ name: id, version: "1.0.0", ovvi: own, ...rest }, null, 2);
}

export function writeFiles(home: Home, folder: string, files: Files) {
  for (const [path, text] of Object.entries(files)) home.write(`${folder}/${path}`, text);
  return home.at(folder);
}

/** Leaves a few of the system's programs on the PATH, and neither `node` nor `bun`. */
export function withoutRuntimes(home: Home) {
  mkdirSync(home.at(".local/bin"), { recursive: true });
  for (const name of ["sh", "bash", "env", "git", "sleep", "cat", "uname", "hostname", "ps"]) {
    const path = Bun.which(name);
    if (path) symlinkSync(path, home.at(`.local/bin/${name}`));
  }
  return { env: { PATH: home.at(".local/bin") } };
}

/** A registry on loopback, which the home's `.npmrc` names. */
export function publish(home: Home, packages: Record<string, Files>) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request): Promise<Response> {
      const [name = "", tarball] = decodeURIComponent(new URL(request.url).pathname).slice(1).split("/-/");
      const files = packages[name];
      if (!files) return new Response("{}", { status: 404 });
      const packed = Object.fromEntries(Object.entries(files).map(([path, text]) => [`package/${path}`, text]));
      if (tarball) return new Response(await new Bun.Archive(packed, { compress: "gzip" }).bytes());
      const release = { ...JSON.parse(files["package.json"] ?? ""), dist: { tarball: `${server.url}${name}/-/a.tgz` } };
      return Response.json({
        name,
        "dist-tags": { latest: release.version },
        versions: { [release.version]: release },
      });
    },
  });
  home.write(".npmrc", `registry=${server.url}\n`);
  home.defer(() => server.stop(true));
}
