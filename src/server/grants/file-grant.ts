import { posix } from "node:path";
import { MAX_FILE_BYTES } from "../../cards/read-text.ts";
import type { Machine } from "../../machine/machine.ts";
import { ANY_SIZE, checkFile, readWithin, repositoryOrFolder } from "../api/files.ts";
import { serveRange } from "./file-span.ts";
import type { GrantHandler } from "./grants.ts";
import { reportRoot } from "./report-root.ts";

/**
 * A grant's purpose decides what it serves besides its file. `alone` (an image, a PDF, a video or a sound) adds
 * nothing. `images` (Markdown) adds the repository's images. `page` (HTML) adds the web assets in and below the
 * report's folder, or else the page's own folder.
 */
export const PURPOSES = ["alone", "images", "page"] as const;
export type Purpose = (typeof PURPOSES)[number];

const IMAGE = /^image\//;
/** A player reads only the part that it needs, so audio and video files can be of any size. */
const PLAYED = /^(audio|video)\//;
/** Browsers fetch modules and fonts only with CORS. Other types lack it, so a page can show a file but not read it. */
const CORS = /^(text\/javascript|font\/)/;
const GRANTED_TYPES: Record<Purpose, RegExp> = {
  alone: /^(image\/|audio\/|video\/|application\/pdf)/,
  images: IMAGE,
  page: /^(text\/(html|css|javascript)|application\/xhtml|image\/|font\/|audio\/|video\/)/,
};

/** A request's outcome: `wanted` is an allowed path, which may not exist yet. `refused` is relative to the root. */
export type GrantRequest = { wanted: string } | { refused: string };

const ROOTS: Record<Purpose, (machine: Machine, file: string) => Promise<string>> = {
  alone: async (_machine, file) => posix.join(posix.dirname(file), "/"),
  images: repositoryOrFolder,
  page: reportRoot,
};

/** Narrows a grant further. `path` is the requested path, and `real` is its real path, or `path` if it is missing. */
export type GrantLimit = (asked: { document: string; root: string; path: string; real: string }) => Promise<boolean>;

export interface FileGrant {
  /** The folder that the grant's address stands for, ending in a slash. */
  root: string;
  /** The file's path, relative to `root`. */
  entry: string;
  handler: GrantHandler;
}

/** `script` is added to the end of each HTML page. */
export async function grantFile(
  machine: Machine,
  { path, purpose, script }: { path: string; purpose: Purpose; script?: string },
  hear: (request: GrantRequest) => void,
  limit: GrantLimit = async () => true,
): Promise<FileGrant> {
  const { real: file } = await checkFile(machine, path, ANY_SIZE);
  const root = await ROOTS[purpose](machine, file);
  const entry = file.slice(root.length);

  /** The real path is checked here too, so that a link can neither lead out nor give a secret an asset's name. */
  function typeAt(candidate: string): string | undefined {
    const hidden = purpose === "page" && /(^|\/)\./.test(candidate.slice(root.length));
    if (candidate !== file && (purpose === "alone" || hidden || !candidate.startsWith(root))) return undefined;
    const { type } = Bun.file(`/x${posix.extname(candidate === file ? path : candidate).toLowerCase()}`);
    return GRANTED_TYPES[purpose].test(type) ? type : undefined;
  }

  const handler: GrantHandler = async (asked, base, signal, range) => {
    const candidate = posix.join(root, asked.replace(/(^|\/)$/, "$1index.html"));
    if (!typeAt(candidate)) return void hear({ refused: asked });
    const found = await checkFile(machine, candidate, ANY_SIZE).catch(() => undefined);
    const allowed = await limit({ document: file, root, path: candidate, real: found?.real ?? candidate });
    hear(allowed ? { wanted: candidate } : { refused: asked });
    if (!allowed || !found) return undefined;
    const type = typeAt(found.real);
    if (!type) return void hear({ refused: asked });
    if (PLAYED.test(type)) {
      const part = serveRange(machine, found, range, signal);
      return { ...part, headers: { ...fileHeaders(type, base), ...part.headers } };
    }
    if (found.size > MAX_FILE_BYTES) return undefined;
    async function* body(real: string): AsyncGenerator<Uint8Array> {
      yield* readWithin(machine, real, MAX_FILE_BYTES, signal);
      if (script && type?.startsWith("text/html")) yield Buffer.from(`<script>${script}</script>`);
    }
    return { headers: fileHeaders(type, base), body: body(found.real) };
  };
  return { root, entry, handler };
}

function fileHeaders(type: string, base: string): Record<string, string> {
  const headers = { "Content-Type": type, "X-DNS-Prefetch-Control": "off" };
  if (CORS.test(type)) return { ...headers, "Access-Control-Allow-Origin": "*" };
  // No browser's PDF viewer runs in a sandbox.
  if (type === "application/pdf") return { ...headers, "Content-Security-Policy": "script-src 'none'" };
  if (IMAGE.test(type) || PLAYED.test(type)) return headers;
  const policy = [
    "sandbox allow-scripts",
    `default-src ${base} data: blob: 'unsafe-inline' 'unsafe-eval'`,
    "connect-src data: blob:",
    "object-src 'none'",
    "form-action 'none'",
  ];
  return { ...headers, "Content-Security-Policy": policy.join("; ") };
}
