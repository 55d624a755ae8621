import { existsSync, statSync } from "node:fs";
import { posix } from "node:path";
import type { CachedBuild } from "../../plugins/build-cache.ts";
import type { GrantHandler } from "./grants.ts";

/** No file of a build has a name that starts with a dot. */
const RUNTIME = ".runtime.js";

const STYLE = `:root { color-scheme: light dark; font: 13px / 1.45 system-ui, sans-serif; }
* { box-sizing: border-box; scrollbar-width: thin; }
body { margin: 0; background: var(--card); color: var(--text); }`;

/** Serves a plugin's frame: its page at the grant's own address, the runtime, and the files of one build. */
export function pluginGrant(build: CachedBuild, runtime: Uint8Array): GrantHandler {
  return async (asked, base) => {
    if (asked === "") return { headers: pluginHeaders("text/html;charset=utf-8", base), body: [pluginPageHtml(build)] };
    if (asked === RUNTIME) return { headers: pluginHeaders("text/javascript;charset=utf-8", base), body: [runtime] };
    const path = build.folder + posix.join("/", asked);
    if (!existsSync(path) || !statSync(path).isFile()) return undefined;
    const file = Bun.file(path);
    return { headers: pluginHeaders(file.type, base), body: [await file.bytes()] };
  };
}

function pluginPageHtml({ folder, entry }: CachedBuild): string {
  const sheet = entry.replace(/\.js$/, ".css");
  const link = existsSync(`${folder}/${sheet}`) ? `<link rel="stylesheet" href="${encodeURIComponent(sheet)}">` : "";
  return `<!doctype html><html data-entry="${encodeURIComponent(entry)}"><style>${STYLE}</style>${link}<script type="module" src="${RUNTIME}"></script>`;
}

function pluginHeaders(type: string, base: string): Record<string, string> {
  const policy = [
    // Without allow-forms a form fires no submit event.
    "sandbox allow-scripts allow-forms",
    `default-src ${base} data: blob: 'unsafe-inline' 'unsafe-eval'`,
    "object-src 'none'",
    "form-action 'none'",
  ];
  return {
    "Content-Type": type,
    "Content-Security-Policy": policy.join("; "),
    // A sandboxed page has an opaque origin, so even its own modules need CORS.
    "Access-Control-Allow-Origin": "*",
    "X-DNS-Prefetch-Control": "off",
  };
}
