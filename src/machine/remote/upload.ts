import { createReadStream } from "node:fs";
import { Readable, type Transform } from "node:stream";
import { createGzip } from "node:zlib";
import { oneLine, shorten } from "../../protocol/text.ts";
import { writeTo } from "../../rpc/pipe.ts";
import type { Binary } from "./binaries.ts";
import { LinkFault } from "./fault.ts";
import type { RemoteShell } from "./shell.ts";

/** The last megabytes may still be on their way when we have written them. */
const FINISH_DEADLINE_MS = 180_000;

export const BIN_FOLDER = '"$HOME"/.cache/ovvi/bin';

export function cachedPath({ sha256 }: Binary): string {
  return `${BIN_FOLDER}/ovvi-${sha256}`;
}

/** What is sent to create a binary on the machine: the whole file, or a patch. */
export interface Payload {
  /** How many bytes of the binary the payload holds. */
  size: number;
  /** The command on the machine that reads the payload on standard input and prints the binary. */
  unpack: string;
  /** A program that `unpack` needs on the machine. */
  needs?: string;
  read(counted: (bytes: number) => void): AsyncIterable<Buffer>;
  packer(): Transform;
}

/** The binary gets its name only once it is whole and has run. */
function receiveScript(binary: Binary, { unpack, needs }: Payload): string {
  return `umask 077; draft=${BIN_FOLDER}/upload.${crypto.randomUUID().slice(0, 8)}
trap 'rm -f "$draft"' EXIT; trap 'exit 1' HUP TERM PIPE
refuse() { say "$*"; exit 1; }
said=$(mkdir -p ${BIN_FOLDER} 2>&1 && touch "$draft" 2>&1) || refuse unfit "cannot write ~/.cache/ovvi/bin:" $said
${needs ? `command -v ${needs} >/dev/null || refuse unfit "${needs} is not installed there"` : ""}
hash=$(command -v sha256sum) || hash="$(command -v shasum) -a 256" || refuse unfit "sha256sum is not installed there"
say ready
said=$(${unpack} 2>&1 >"$draft") || refuse broken "the upload failed:" $said
case $($hash <"$draft") in ${binary.sha256}*) ;; *) refuse broken "the upload arrived damaged" ;; esac
chmod 700 "$draft"
said=$("$draft" relay --describe 2>&1 </dev/null) || refuse unfit "the binary does not run there (exit $?):" $said
case $said in *'"release"'*) ;; *) refuse unfit "the binary runs there, but is not an ovvi" ;; esac
mv -f "$draft" ${cachedPath(binary)} && say done
exit`;
}

export function wholePayload({ path, size }: Binary): Payload {
  return {
    size,
    needs: "gzip",
    unpack: "gzip -dc",
    async *read(counted) {
      for await (const chunk of createReadStream(path, { highWaterMark: 256 * 1024 })) {
        counted(chunk.length);
        yield chunk;
      }
    },
    // Higher levels take three times as long to save a tenth.
    packer: () => createGzip({ level: 3, chunkSize: 256 * 1024 }),
  };
}

/** Uploads a binary. The shell cannot be used afterwards, because the end of its input marks the end of the file. */
export async function upload(
  shell: RemoteShell,
  binary: Binary,
  payload: Payload,
  progress: (sent: number) => void,
): Promise<void> {
  expect("ready", await shell.ask(`set -f\n${receiveScript(binary, payload)}`));
  let sent = 0;
  const file = Readable.from(
    payload.read((bytes) => {
      sent += bytes;
    }),
    { objectMode: false },
  );
  const packed = payload.packer();
  file.on("error", (error) => packed.destroy(error)).pipe(packed);
  try {
    for await (const chunk of packed) {
      // When the far end stops reading, what it says next has the cause.
      const taken = writeTo(shell.stdin, chunk).then(
        () => true,
        () => false,
      );
      if (!(await shell.within(taken))) break;
      progress(sent);
    }
  } finally {
    file.destroy();
  }
  shell.endInput();
  expect("done", await shell.hear(FINISH_DEADLINE_MS));
}

function expect(word: string, said: string): void {
  if (said === word) return;
  const cause = shorten(oneLine(said.replace(/^\w+ /, "")), 400);
  const hint = /libstdc\+\+|libgcc_s/.test(said) ? "; install libstdc++ and libgcc there" : "";
  // Sending it all again would not cure a full disk.
  const lasting = said.startsWith("unfit") || /No space left|quota/i.test(said);
  throw new LinkFault(lasting ? "incompatible" : "connecting", cause + hint);
}
