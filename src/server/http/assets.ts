import { brotliDecompressSync, gzipSync } from "node:zlib";
import * as v from "valibot";

/** `scripts/build.ts` embeds the page as this one file: the length of a listing in JSON, the listing, and the files. */
const PACK = `${import.meta.dir}/page.pack`;
export const LENGTH_DIGITS = 8;

/** The script that starts a plugin in its frame. */
export const PLUGIN_RUNTIME = "/plugin-runtime.js";

/** The encoding that compresses better comes first. */
const ENCODINGS = ["br", "gzip"] as const;

const Span = v.tuple([v.number(), v.number()]);
const PackedFile = v.object({ type: v.string(), br: Span });
export type PackedFile = v.InferOutput<typeof PackedFile>;
const Listing = v.object({ build: v.string(), files: v.record(v.string(), PackedFile) });

export interface Asset {
  type: string;
  bytes: Uint8Array;
  encoding?: string;
}

/** The page's files. */
export interface Assets {
  /** The hash of the page's files. A page of another build reloads. */
  readonly build: string;
  /** `accepted` is an Accept-Encoding header. */
  get(path: string, accepted?: string): Promise<Asset | undefined>;
}

/** The binary keeps the page's files compressed, because every browser asks for them that way. */
export class PackedAssets implements Assets {
  private constructor(
    readonly build: string,
    private readonly files: Map<string, PackedFile>,
    private readonly contents: Blob,
  ) {}

  /** Reads only the listing, since most of the files are never asked for. */
  static async open(): Promise<PackedAssets> {
    const pack = Bun.file(PACK);
    const end = LENGTH_DIGITS + Number(await pack.slice(0, LENGTH_DIGITS).text());
    const { build, files } = v.parse(Listing, await pack.slice(LENGTH_DIGITS, end).json());
    return new PackedAssets(build, new Map(Object.entries(files)), pack.slice(end));
  }

  async get(path: string, accepted = ""): Promise<Asset | undefined> {
    const file = this.files.get(path);
    if (!file) return undefined;
    const offers = accepted.toLowerCase().replaceAll(" ", "").split(",");
    const names = offers.filter((offer) => !/;q=0(\.0*)?$/.test(offer)).map((offer) => offer.split(";")[0]);
    const encoding = ENCODINGS.find((name) => names.includes(name));
    const bytes = await this.contents.slice(...file.br).bytes();
    if (encoding === "br") return { type: file.type, bytes, encoding };
    // Over HTTPS every browser takes Brotli. A stored gzip copy would add half to each upgrade of a machine.
    const plain = brotliDecompressSync(bytes);
    return { type: file.type, bytes: encoding ? gzipSync(plain, { level: 1 }) : plain, encoding };
  }
}
