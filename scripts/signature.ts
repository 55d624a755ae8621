// The layouts are those of Apple's <mach-o/loader.h> (little-endian) and <kern/cs_blobs.h> (big-endian).
const [LC_SEGMENT_64, LC_CODE_SIGNATURE] = [0x19, 0x1d];
const [SIGNATURE_MAGIC, DIRECTORY_MAGIC] = [0xfade0cc0, 0xfade0c02];
/** The flags for an ad hoc, linker-style signature: it has no requirements, and `codesign` needs no `--force`. */
const FLAGS = 0x20002;
const [SHA256, HASH_BYTES, PAGE_BITS] = [2, 32, 12];
const [INDEX_BYTES, DIRECTORY_BYTES] = [20, 88];
const IDENTIFIER = "ovvi\0";

/** Returns why macOS would refuse the signature, or undefined if it covers the whole file and every page matches. */
export function signatureFault(binary: Buffer): string | undefined {
  const command = loadCommandOffset(binary, LC_CODE_SIGNATURE);
  const start = binary.readUInt32LE(command + 8);
  if (start + binary.readUInt32LE(command + 12) !== binary.length) return "the signature does not end the file";
  const signature = binary.subarray(start);
  if (signature.readUInt32BE(0) !== SIGNATURE_MAGIC) return "no signature is where the header says";
  const directory = Array.from({ length: signature.readUInt32BE(8) }, (_, at) =>
    signature.subarray(signature.readUInt32BE(16 + 8 * at)),
  ).find((blob) => blob.readUInt32BE(0) === DIRECTORY_MAGIC && blob[37] === SHA256);
  if (!directory) return "the signature has no SHA-256 hashes";
  const covered = directory.readUInt32BE(32);
  if (covered !== start) return `the signature covers ${covered} of ${start} bytes`;
  const hashes = pageHashes(binary.subarray(0, start), directory.readUInt8(39));
  if (directory.readUInt32BE(28) !== hashes.length) return "the signature has the wrong number of pages";
  const listed = directory.subarray(directory.readUInt32BE(16));
  const wrong = hashes.filter((hash, at) => !hash.equals(listed.subarray(at * HASH_BYTES, (at + 1) * HASH_BYTES)));
  return wrong.length > 0 ? `${wrong.length} of ${hashes.length} pages do not match their hashes` : undefined;
}

/** Returns a copy of the binary with an ad hoc signature in place of its current one. */
export function signAdHoc(binary: Buffer): Buffer {
  const command = loadCommandOffset(binary, LC_CODE_SIGNATURE);
  const start = binary.readUInt32LE(command + 8);
  const pages = Math.ceil(start / 2 ** PAGE_BITS);
  const hashesAt = DIRECTORY_BYTES + IDENTIFIER.length;
  const size = INDEX_BYTES + hashesAt + pages * HASH_BYTES;
  const signed = Buffer.concat([binary.subarray(0, start)], start + size);

  // The header is among the pages that are hashed, so it changes first.
  signed.writeUInt32LE(size, command + 12);
  const linkEdit = loadCommandOffset(signed, LC_SEGMENT_64, "__LINKEDIT");
  const linkEditBytes = signed.length - Number(signed.readBigUInt64LE(linkEdit + 40));
  signed.writeBigUInt64LE(BigInt(Math.ceil(linkEditBytes / 0x4000) * 0x4000), linkEdit + 32);
  signed.writeBigUInt64LE(BigInt(linkEditBytes), linkEdit + 48);

  const index = [SIGNATURE_MAGIC, size, 1, 0, INDEX_BYTES];
  const header = [DIRECTORY_MAGIC, size - INDEX_BYTES, 0x20400, FLAGS, hashesAt, DIRECTORY_BYTES, 0, pages, start];
  for (const [at, word] of [...index, ...header].entries()) signed.writeUInt32BE(word, start + 4 * at);
  const directory = signed.subarray(start + INDEX_BYTES);
  directory.set([HASH_BYTES, SHA256, 0, PAGE_BITS], 36);
  // These fields give the offset and size of the text segment, and mark the binary as a main program.
  const text = loadCommandOffset(signed, LC_SEGMENT_64, "__TEXT");
  directory.writeBigUInt64BE(signed.readBigUInt64LE(text + 40), 64);
  directory.writeBigUInt64BE(signed.readBigUInt64LE(text + 48), 72);
  directory.writeBigUInt64BE(1n, 80);
  directory.write(IDENTIFIER, DIRECTORY_BYTES);
  directory.set(Buffer.concat(pageHashes(signed.subarray(0, start), PAGE_BITS)), hashesAt);
  return signed;
}

function pageHashes(code: Buffer, pageBits: number): Buffer[] {
  const page = 2 ** pageBits;
  return Array.from({ length: Math.ceil(code.length / page) }, (_, at) =>
    Bun.CryptoHasher.hash("sha256", code.subarray(at * page, (at + 1) * page)),
  );
}

/** Returns the offset of a Mach-O load command. */
function loadCommandOffset(binary: Buffer, kind: number, segment = ""): number {
  for (let left = binary.readUInt32LE(16), at = 32; left > 0; left--, at += binary.readUInt32LE(at + 4)) {
    const named = !segment || binary.toString("latin1", at + 8, at + 24).startsWith(`${segment}\0`);
    if (binary.readUInt32LE(at) === kind && named) return at;
  }
  throw new Error(`the binary has no ${segment || "signature"}`);
}
