import { posix } from "node:path";
import { MAX_FILE_BYTES } from "../../cards/kinds/explorer.ts";
import type { Machine } from "../../machine/machine.ts";
import { checkFile, readWithin, rootOf } from "../api/files.ts";
import type { GrantHandler } from "./grants.ts";

/**
 * What a grant allows beside one file. `alone`: nothing, for an image or a PDF. `images`: those of its repository, for
 * Markdown. `page`: the web assets in and below its folder, for HTML.
 */
export const PURPOSES = ["alone", "images", "page"] as const;
export type Purpose = (typeof PURPOSES)[number];

const IMAGE = /^image\//;
/** Browsers fetch modules and fonts only with CORS. Nothing else has it, so a page can show a file and not read it. */
const CORS = /^(text\/javascript|font\/)/;
const GRANTED_TYPES: Record<Purpose, RegExp> = {
  alone: /^(image\/|application\/pdf)/,
  images: IMAGE,
  page: /^(text\/(html|css|javascript)|application\/xhtml|image\/|font\/|audio\/|video\/)/,
};

/** Only the page itself can reload, tell its scroll position, or hand over a link that it may not follow. */
const PAGE_SCRIPT = `<script>
addEventListener("message", ({ data, source, ports }) => {
  if (source !== top) return;
  if (data !== "reload") return scrollTo({ ...data, behavior: "instant" });
  ports[0].postMessage("");
  location.reload();
});
addEventListener("load", () => {
  const page = location.pathname.split("/").slice(3).join("/");
  top.postMessage({ page }, "*");
  addEventListener("scroll", () => top.postMessage({ page, left: scrollX, top: scrollY }, "*"));
});
addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href]");
  if (event.defaultPrevented || !/^https?:$/.test(link?.protocol) || link.host === location.host) return;
  event.preventDefault();
  top.postMessage({ link: link.href }, "*");
});
</script>`;

export interface FileGrant {
  /** The folder that the grant's address stands for, ending in a slash. */
  root: string;
  /** The file's own path below it. */
  entry: string;
  handler: GrantHandler;
}

/** `wanted` hears of each path that is asked for and is allowed, whether or not it exists yet. */
export async function grantFile(
  machine: Machine,
  path: string,
  purpose: Purpose,
  wanted: (path: string) => void,
): Promise<FileGrant> {
  const { real: file } = await checkFile(machine, path);
  const root = purpose === "images" ? await rootOf(machine, file) : posix.join(posix.dirname(file), "/");
  const entry = file.slice(root.length);

  /** By a path with no link in it, too, so that a link can neither lead out nor give a secret an asset's name. */
  function typeAt(candidate: string): string | undefined {
    const hidden = purpose === "page" && /(^|\/)\./.test(candidate.slice(root.length));
    if (candidate !== file && (purpose === "alone" || hidden || !candidate.startsWith(root))) return undefined;
    const { type } = Bun.file(`/x${posix.extname(candidate === file ? path : candidate).toLowerCase()}`);
    return GRANTED_TYPES[purpose].test(type) ? type : undefined;
  }

  const handler: GrantHandler = async (asked, base, signal) => {
    const candidate = posix.join(root, asked.replace(/(^|\/)$/, "$1index.html"));
    if (!typeAt(candidate)) return undefined;
    wanted(candidate);
    const found = await checkFile(machine, candidate).catch(() => undefined);
    const type = found && typeAt(found.real);
    if (!found || !type) return undefined;
    async function* body(real: string): AsyncGenerator<Uint8Array> {
      yield* readWithin(machine, real, MAX_FILE_BYTES, signal);
      if (type?.startsWith("text/html")) yield Buffer.from(PAGE_SCRIPT);
    }
    return { headers: headersFor(type, base), body: body(found.real) };
  };
  return { root, entry, handler };
}

function headersFor(type: string, base: string): Record<string, string> {
  const headers = { "Content-Type": type, "X-DNS-Prefetch-Control": "off" };
  if (CORS.test(type)) return { ...headers, "Access-Control-Allow-Origin": "*" };
  // No browser's PDF viewer runs in a sandbox.
  if (type === "application/pdf") return { ...headers, "Content-Security-Policy": "script-src 'none'" };
  if (IMAGE.test(type)) return headers;
  const policy = [
    "sandbox allow-scripts",
    `default-src ${base} data: blob: 'unsafe-inline' 'unsafe-eval'`,
    "connect-src data: blob:",
    "object-src 'none'",
    "form-action 'none'",
  ];
  return { ...headers, "Content-Security-Policy": policy.join("; ") };
}
