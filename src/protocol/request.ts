import { OvviError } from "./errors.ts";
import { joinFields, splitFields } from "./fields.ts";
import { MAX_REQUEST_BYTES, MAX_REQUEST_FIELDS } from "./limits.ts";
import { PROTOCOL } from "./version.ts";

const MAGIC = "ovvi-req";

export interface Request {
  cwd: string;
  argv: string[];
}

export function encodeRequest({ cwd, argv }: Request): string {
  return joinFields([MAGIC, String(PROTOCOL), cwd, ...argv]);
}

export function decodeRequest(bytes: Uint8Array): Request {
  if (bytes.length > MAX_REQUEST_BYTES) throw new OvviError("usage", "the request is larger than 64 KiB");
  const fields = splitFields(bytes) ?? [];
  const [magic, version = "", cwd, ...argv] = fields;
  const readable = magic === MAGIC && /^[1-9]\d*$/.test(version);
  if (readable && Number(version) > PROTOCOL) {
    throw new OvviError(
      "protocol",
      `the request speaks protocol ${version} and this ovvi speaks ${PROTOCOL}; update the listener`,
    );
  }
  if (!readable || cwd === undefined) throw new OvviError("usage", "the file is not an ovvi request, or is cut short");
  if (fields.length > MAX_REQUEST_FIELDS) {
    throw new OvviError("usage", `the request has more than ${MAX_REQUEST_FIELDS} fields`);
  }
  return { cwd, argv };
}

/** Whether `flag` stands before the `--` that ends options. */
export function hasFlag(argv: readonly string[], flag: string): boolean {
  const at = argv.indexOf(flag);
  return at !== -1 && !argv.slice(0, at).includes("--");
}

/** Reads `--json` from a request that may be malformed or too large, so that its refusal has the right form. */
export function asksForJson(bytes: Uint8Array): boolean {
  return hasFlag(new TextDecoder().decode(bytes).split("\0").slice(3), "--json");
}
