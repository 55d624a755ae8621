export type FileFormat =
  | "markdown"
  | "notebook"
  | "table"
  | "patch"
  | "output"
  | "page"
  | "svg"
  | "image"
  | "pdf"
  | "video"
  | "audio"
  | "archive"
  | "code";

const FORMAT_PATTERNS: readonly [FileFormat, RegExp][] = [
  ["markdown", /\.(md|markdown)$/i],
  ["notebook", /\.ipynb$/i],
  ["table", /\.[ct]sv$/i],
  ["patch", /\.(diff|patch)$/i],
  ["page", /\.(html?|xhtml)$/i],
  ["svg", /\.svg$/i],
  ["image", /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i],
  ["pdf", /\.pdf$/i],
  ["video", /\.(mp4|m4v|mov|webm|mkv|ogv)$/i],
  ["audio", /\.(mp3|m4a|aac|wav|flac|ogg|oga|opus)$/i],
  ["archive", /\.(zip|tar|t?gz|bz2|xz|zst|7z|rar|jar|whl|apk|deb|rpm|dmg|iso|docx|xlsx|pptx)$/i],
];

export function fileFormat(path: string): FileFormat {
  return FORMAT_PATTERNS.find(([, pattern]) => pattern.test(path))?.[0] ?? "code";
}

/** Returns the path's folder, with its trailing slash. */
export function parentFolder(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Resolves a path written in `file`. An absolute path is taken from `root`, unless it is already inside `root`. */
export function resolveWrittenPath(written: string, file: string, root: string): string {
  const start = !written.startsWith("/") ? parentFolder(file) : written.startsWith(root) ? "" : root;
  const parts: string[] = [];
  for (const part of (start + written).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
