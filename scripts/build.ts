import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../package.json";
import { dropOtherReleases, releaseMark, writeSums } from "../src/cli/install/platform-binaries.ts";
import { messageOf } from "../src/protocol/errors.ts";
import { binaryName, PLATFORMS, type Platform, platformOf } from "../src/protocol/platform.ts";
import { bundleClient, CLIENT_ENTRIES } from "./client.ts";
import { packPage } from "./page.ts";
import { signAdHoc, signatureFault } from "./signature.ts";

const ROOT = join(import.meta.dir, "..");
const DIST = join(ROOT, "dist");
const MAIN = join(ROOT, "src/main.ts");
const RELEASE = { version: manifest.version, revision: manifest.ovviRevision };

/** Text that stands in for source files, by path. It is the same for every platform. */
type Prebuilt = Record<string, string>;

function hostPlatform(): Platform {
  const musl = existsSync("/proc/self/maps") && readFileSync("/proc/self/maps", "utf8").includes("/ld-musl-");
  const platform = platformOf(process.platform, process.arch, musl);
  if (!platform) throw new Error(`ovvi cannot be built on ${process.platform}-${process.arch}`);
  return platform;
}

const OPTIONS = {
  all: { type: "boolean" },
  target: { type: "string" },
  // Compiles once, with no trial build. The binary behaves the same, and a call starts a little slower.
  quick: { type: "boolean" },
} as const;

/** Returns no platforms for the plain build, which makes only `dist/ovvi`. */
function chosenPlatforms({ all, target }: { all?: boolean; target?: string }): Platform[] {
  if (all && target !== undefined) throw new Error("give --all or --target, not both");
  const chosen = PLATFORMS.filter((platform) => all || platform === target);
  if (target !== undefined && chosen.length === 0) throw new Error(`--target is one of ${PLATFORMS.join(", ")}`);
  return chosen;
}

interface BuildInputs {
  files: Prebuilt;
  page: string;
  /** The paths of the profiles that list the functions that a call and a hook use. */
  profiles?: string[];
}

async function compile(platform: Platform, outfile: string, { files, page, profiles }: BuildInputs): Promise<void> {
  await Bun.build({
    entrypoints: [MAIN],
    files,
    // The code is split and precompiled, so that a call loads only the client's few kilobytes and parses nothing.
    splitting: true,
    bytecode: true,
    format: "esm",
    minify: true,
    banner: releaseMark(RELEASE, platform),
    define: {
      OVVI_VERSION: JSON.stringify(RELEASE.version),
      OVVI_REVISION: String(RELEASE.revision),
      OVVI_PLATFORM: JSON.stringify(platform),
    },
    compile: {
      target: `bun-${platform}`,
      outfile,
      assets: [page],
      bytecodeOrder: profiles,
      // A call ends before JIT compilation pays off. The local verbs turn the JIT back up.
      jitPolicy: 100,
      // The current folder is an agent's repository, whose files must not configure us.
      autoloadDotenv: false,
      autoloadBunfig: false,
    },
  });
}

/** Bun signs an arm64 binary anew, but leaves an x64 one with the signature of the bare runtime. */
function ensureSigned(path: string): void {
  const binary = readFileSync(path);
  if (!signatureFault(binary)) return;
  writeFileSync(path, signAdHoc(binary));
  const fault = signatureFault(readFileSync(path));
  if (fault) throw new Error(`macOS would refuse the binary: ${fault}`);
}

async function publish(platform: Platform, name: string, parts: BuildInputs): Promise<void> {
  // Renaming into place lets a running listener keep its old file, and no caller starts a half-written binary.
  const draft = join(DIST, `${name}.${process.pid}.tmp`);
  try {
    await compile(platform, draft, parts);
    if (platform.startsWith("darwin")) ensureSigned(draft);
    renameSync(draft, join(DIST, name));
  } finally {
    rmSync(draft, { force: true });
  }
  console.log(`built dist/${name}`);
}

/** Profiles a call and a hook of a trial build, so that real builds group their bytecode on fewer memory pages. */
async function recordProfiles(parts: BuildInputs, scratch: string): Promise<string[]> {
  // The trial binary goes in dist/, since a temporary folder may not allow programs to run.
  const trial = join(DIST, `trial.${process.pid}.tmp`);
  const stdin = Buffer.from(JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "trial", prompt: "Go" }));
  try {
    await compile(hostPlatform(), trial, parts);
    await using listener = Bun.spawn([trial, "serve", "--desk"], { env: { HOME: scratch } });
    // The listener's first line says that it is listening.
    await listener.stdout.getReader().read();
    return [["info"], ["hook", "claude"]].map((words) => {
      const profile = join(scratch, `${words[0]}.order`);
      Bun.spawnSync([trial, ...words], { stdin, env: { HOME: scratch, BUN_BYTECODE_ORDER_OUT: profile } });
      return profile;
    });
  } finally {
    rmSync(trial, { force: true });
  }
}

const scratch = mkdtempSync(join(tmpdir(), "ovvi-build-"));
try {
  const options = parseArgs({ options: OPTIONS }).values;
  const platforms = chosenPlatforms(options);
  const files: Prebuilt = {};
  for (const entry of CLIENT_ENTRIES) files[join(ROOT, entry)] = (await bundleClient(join(ROOT, entry))).code;
  const page = join(scratch, "page.pack");
  await Bun.write(page, await packPage(ROOT));
  // A listener run from dist/ deploys the binaries beside it, so they must be of the same release.
  const dropped = dropOtherReleases(DIST, RELEASE);
  for (const platform of dropped) console.log(`removed dist/${binaryName(platform)}, which was of another release`);
  if (dropped.length > 0) writeSums(DIST, []);
  const parts = { files, page, profiles: options.quick ? undefined : await recordProfiles({ files, page }, scratch) };
  if (platforms.length === 0) await publish(hostPlatform(), "ovvi", parts);
  for (const platform of platforms) {
    await publish(platform, binaryName(platform), parts);
    writeSums(DIST, [platform]);
  }
} catch (error) {
  // The bundler's own errors show the file and the line.
  console.error(error instanceof AggregateError ? error : `build: ${messageOf(error)}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}
