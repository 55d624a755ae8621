import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { awaitPermission } from "../machine/local/permission.ts";
import { OvviError } from "../protocol/errors.ts";
import { baseFolder } from "../protocol/launch.ts";
import { shorten } from "../protocol/text.ts";
import { lastLines, type ToolResult, type Tools } from "./tools.ts";

/** `text` is the source as it is recorded and shown, which means the same from any folder. */
export type PluginSource = { text: string } & (
  | { npm: string; name: string }
  | { git: string; ref?: string }
  | { folder: string }
);

/** Matches only a registry's package, because Bun would also accept a path, an address or an option. */
const NPM = /^npm:(((?:@[\w][\w.-]*\/)?[\w][\w.-]*)(?:@[\w^~<>=*][\w .^~<>=*|+-]*)?)$/;
/** An `@` before the path belongs to a user name, and an `@` after the path starts the ref. */
const GIT = /^git:((?:\w+:\/\/[^/]*|[^/:]*:)?[^@]+)(?:@(\w[^\s]*))?$/;

/** A shell leaves the `~` of `git:~/path` as it is. */
function absolutePath(word: string, cwd: string): string {
  const path = word.replace(/^~(?=\/|$)/, homedir);
  return resolve(baseFolder(path, cwd), path);
}

/** A bare name that is not a folder is treated as a mistake, and not as a host to contact. */
function cloneAddress(repository: string, cwd: string): string | undefined {
  if (/^[^/]*:/.test(repository)) return repository;
  const local = absolutePath(repository, cwd);
  if (existsSync(local) || /^[./~]/.test(repository)) return local;
  return repository.includes("/") ? `https://${repository}` : undefined;
}

export function parseSource(word: string, cwd: string): PluginSource {
  const [, npm, name] = NPM.exec(word) ?? [];
  if (npm && name) return { text: word, npm, name };
  const [, repository, ref] = GIT.exec(word.replace(/^git:\/\//, "git:git://")) ?? [];
  const git = repository && !repository.startsWith("-") && cloneAddress(repository, cwd);
  if (git) return { text: `git:${git}${ref ? `@${ref}` : ""}`, git, ref };
  const path = absolutePath(word, cwd);
  if (word !== "" && existsSync(path) && statSync(path).isDirectory())
    return { text: realpathSync(path), folder: realpathSync(path) };
  throw new OvviError(
    "bad_argument",
    `${JSON.stringify(shorten(word, 200))} is not a source; write npm:<package>[@<version>], git:<repository>[@<ref>] or a folder`,
  );
}

/** Like `parseSource`, but first awaits macOS's permission for the folder that the word may name. */
export async function findSource(word: string, cwd: string): Promise<PluginSource> {
  const [, repository] = GIT.exec(word) ?? [];
  if (!NPM.test(word)) await awaitPermission(absolutePath(repository ?? word, cwd));
  return parseSource(word, cwd);
}

export function succeeded(what: string, outcome: ToolResult): void {
  if (!outcome.ok) throw new OvviError("failed", `cannot ${what}:\n${lastLines(outcome)}`);
}

/** Bun's flags for an install that runs nothing, and leaves nothing outside `staging`. */
export function noScriptFlags(staging: string): string[] {
  return ["--ignore-scripts", "--linker=hoisted", "--no-progress", `--cache-dir=${staging}/cache`];
}

/** Returns the folder that holds the package. None of the package's code runs. */
export async function fetchSource(source: PluginSource, staging: string, tools: Tools): Promise<string> {
  if ("folder" in source) return source.folder;
  const folder = `${staging}/package`;
  if ("npm" in source) {
    mkdirSync(`${staging}/project`);
    writeFileSync(`${staging}/project/package.json`, "{}");
    succeeded(
      `fetch ${source.text}`,
      await tools.bun(["add", ...noScriptFlags(staging), source.npm], `${staging}/project`),
    );
    renameSync(`${staging}/project/node_modules/${source.name}`, folder);
    return folder;
  }
  const env = { GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh", GIT_TERMINAL_PROMPT: "0" };
  const git = async (...args: string[]): Promise<void> =>
    succeeded(
      `fetch ${source.text}`,
      await tools.run(["git", "-c", "core.hooksPath=/dev/null", ...args], staging, env),
    );
  await git("clone", "--quiet", "--no-local", ...(source.ref ? [] : ["--depth=1"]), "--", source.git, folder);
  if (source.ref) await git("-C", folder, "checkout", "--quiet", source.ref, "--");
  rmSync(`${folder}/.git`, { recursive: true });
  return folder;
}
