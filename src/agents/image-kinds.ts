/** Each kind of image by its name, with the endings of its files. An agent goes by the ending too. An SVG is text. */
const KINDS = {
  PNG: ["png"],
  JPEG: ["jpg", "jpeg"],
  GIF: ["gif"],
  WebP: ["webp"],
  HEIC: ["heic", "heif"],
  AVIF: ["avif"],
  TIFF: ["tif", "tiff"],
  BMP: ["bmp"],
  "JPEG XL": ["jxl"],
  RAW: ["dng", "cr2", "cr3", "nef", "arw"],
};
export type ImageKind = keyof typeof KINDS;

const USUAL: readonly ImageKind[] = ["PNG", "JPEG", "GIF", "WebP"];

/** Says so if a file is an image that the agent's model cannot look at. With no `reader`, the usual kinds count. */
export function unreadImageNote(
  file: string,
  reader?: { name: string; images?: readonly ImageKind[] },
): string | undefined {
  const ending = /\.(\w+)$/.exec(file)?.[1]?.toLowerCase() ?? "";
  const kind = (Object.keys(KINDS) as ImageKind[]).find((name) => KINDS[name].includes(ending));
  if (!kind || (reader?.images ?? USUAL).includes(kind)) return undefined;
  return `${reader?.name ?? "Most agents"} cannot read ${kind} images. Attach a PNG or a JPEG, or ask for this one to be converted.`;
}
