import { Database } from "bun:sqlite";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import { codeOf, messageOf } from "../protocol/errors.ts";
import { oneLine, shellWord, shorten } from "../protocol/text.ts";

export function storePath(stateFolder: string): string {
  return `${stateFolder}/ovvi.sqlite`;
}

export function meansDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? "");
}

/** Reads every page, since opening reads only the first, and damage elsewhere would fail some later request. */
export function checkPages(database: Database): void {
  const verdict = String(database.query("PRAGMA quick_check(1)").values()[0]?.[0]);
  if (verdict !== "ok") throw Object.assign(new Error(shorten(oneLine(verdict), 200)), { code: "SQLITE_CORRUPT" });
}

/** Returns what is wrong with the store at `path`, if anything. It changes nothing, and throws if it cannot check. */
export function findDamage(path: string): string | undefined {
  try {
    using database = new Database(path, { readonly: true });
    database.run("PRAGMA busy_timeout = 2000");
    checkPages(database);
    return undefined;
  } catch (error) {
    if (meansDamage(error)) return messageOf(error);
    throw error;
  }
}

/** The write-ahead log must move with the store, or SQLite would apply it to the next one. */
export function repairAdvice(path: string): string {
  const [folder, prefix] = [dirname(path), `${basename(path)}.format-`];
  let aside = `${folder}/damaged`;
  for (let count = 2; existsSync(aside); count++) aside = `${folder}/damaged-${count}`;
  const move = `mkdir ${shellWord(aside)} && mv ${shellWord(path)}* ${shellWord(aside)}`;
  const formats = readdirSync(folder).flatMap(
    (name) => (name.startsWith(prefix) && Number(name.slice(prefix.length))) || [],
  );
  if (formats.length === 0) {
    return `with no listener running, set it aside with \`${move}\`; then start the listener, add your machines and pair your browsers again`;
  }
  const restore = `cp ${shellWord(`${aside}/${prefix}${Math.max(...formats)}`)} ${shellWord(path)}`;
  return `with no listener running, go back to the copy from before the last upgrade with \`${move} && ${restore}\`; then start the listener`;
}
