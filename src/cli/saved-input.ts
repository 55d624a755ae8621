import { mkdirSync, rmSync } from "node:fs";
import { posix } from "node:path";
import { isatty } from "node:tty";
import { createFile } from "../client/files.ts";
import { homeFolder } from "../client/host.ts";
import type { Options } from "../client/options.ts";
import { readInput } from "../client/stdio.ts";
import { codeOf, meansFull, messageOf, OvviError } from "../protocol/errors.ts";
import { MAX_SAVED_INPUT_BYTES } from "../protocol/limits.ts";
import { type Environment, MAILBOXES, mailboxFolder, SAVED_INPUT_ENDING } from "../protocol/paths.ts";

const MAX_NAME_BYTES = 200;
const SNIFFED_BYTES = 64 * 1024;
/** These exit codes may leave a card open: success, and a timeout, after which the card may exist anyway. */
const EXITS_WITH_CARD = [0, 4];
const PATCH = /^(?:diff --git |--- .*\n\+\+\+ .*\n@@ -\d)/m;
/** A patch must begin like one, so that a test's log with a diff somewhere in it stays a log. */
const PATCH_START = /^\s*(?:diff |--- |Index: |Only in |(?:commit|From) [\da-f]{7})/;
/** The first bytes of each file format, read as Latin-1. */
const SIGNATURES: readonly [ending: string, start: RegExp][] = [
  ["png", /^\x89PNG\r\n/],
  ["jpg", /^\xff\xd8\xff/],
  ["gif", /^GIF8[79]a/],
  ["webp", /^RIFF.{4}WEBP/s],
  ["pdf", /^%PDF-\d/],
];

/** Gives the command a file in place of `-`, because a request's input is limited to 1 MiB and goes with it. */
export async function runOnSavedInput(
  run: (options: Options, env: Environment) => Promise<number>,
  options: Options,
  env: Environment,
): Promise<number> {
  const { argv, name } = takeName(options.argv);
  if (isatty(0)) throw new OvviError("usage", `- reads a pipe or a file, as in: pytest | ovvi ${argv[0]} -`);
  const bytes = await readInput(MAX_SAVED_INPUT_BYTES);
  if (bytes.length === 0) throw new OvviError("bad_argument", "standard input is empty, so there is nothing to show");
  if (bytes.length > MAX_SAVED_INPUT_BYTES)
    throw new OvviError("bad_argument", "standard input is larger than 32 MiB; save it as a file, and open that");
  const path = save(homeFolder(env), name ?? defaultName(bytes), bytes);
  const discard = (): void => rmSync(posix.dirname(path), { recursive: true, force: true });
  try {
    const exit = await run({ ...options, argv: argv.with(argv.indexOf("-"), path) }, env);
    if (!EXITS_WITH_CARD.includes(exit)) discard();
    return exit;
  } catch (error) {
    if (codeOf(error) !== "timeout") discard();
    throw error;
  }
}

function takeName(words: readonly string[]): { argv: string[]; name?: string } {
  const argv = [...words];
  const at = argv.findIndex((word) => word === "--" || word === "--name" || word.startsWith("--name="));
  if (at < 0 || argv[at] === "--") return { argv };
  const [option = "", value = ""] = argv.splice(at, argv[at] === "--name" ? 2 : 1);
  const name = option === "--name" ? value : option.slice("--name=".length);
  if (/^(?:$|\.\.?$|-)|[/\p{Cc}]|\s$/u.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES) {
    const rule = `with no slash or control character, and at most ${MAX_NAME_BYTES} bytes`;
    throw new OvviError("usage", `--name needs a file's name such as report.md, ${rule}`);
  }
  return { argv, name };
}

function defaultName(bytes: Uint8Array): string {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  const ending = SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
  if (ending) return `stdin.${ending}`;
  const start = Bun.stripANSI(new TextDecoder().decode(bytes.subarray(0, SNIFFED_BYTES))).replaceAll("\r", "");
  return PATCH_START.test(start) && PATCH.test(start) ? "stdin.diff" : "stdin.txt";
}

function save(home: string, name: string, bytes: Uint8Array): string {
  let failure: unknown;
  for (const mailbox of MAILBOXES) {
    const folder = `${mailboxFolder(home, mailbox)}/${crypto.randomUUID()}${SAVED_INPUT_ENDING}`;
    let made = false;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      made = true;
      createFile(`${folder}/${name}`, bytes);
      return `${folder}/${name}`;
    } catch (error) {
      if (made) rmSync(folder, { recursive: true, force: true });
      if (meansFull(codeOf(error)))
        throw new OvviError("failed", `cannot save standard input: no space left on the disk that holds ${home}`);
      failure = error;
    }
  }
  const why = codeOf(failure) ?? messageOf(failure);
  throw new OvviError(
    "no_herdr",
    `cannot save standard input (${why}); allow writes to ${mailboxFolder(home, "sandbox")}`,
  );
}
