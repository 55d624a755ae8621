const TYPES: Record<string, string> = {
  avif: "image/avif",
  bmp: "image/bmp",
  gif: "image/gif",
  ico: "image/x-icon",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  png: "image/png",
  svg: "image/svg+xml",
  webp: "image/webp",
};

/** Returns the media type of a file whose name says that it is an image which browsers can show. */
export function imageType(path: string): string | undefined {
  const ending = /\.([a-z]{3,4})$/.exec(path.toLowerCase())?.[1];
  return ending && TYPES[ending];
}
