import { Database } from "bun:sqlite";
import { isUtf8 } from "node:buffer";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
import type { Home } from "../support/home.ts";

/** Each has a folder here with what it left in a home, and `@NAME@` for all that belongs to one machine or one moment. */
export const RELEASES = [
  { version: "0.1.0", format: 1 },
  { version: "0.2.0", format: 8 },
];
export const LATEST = RELEASES.at(-1).version;
export const folderOf = (version: string) => `${import.meta.dir}/${version}`;
export const STORE = ".local/state/ovvi/ovvi.sqlite";
export const PLUGIN = ".config/ovvi/plugins/notes";
const FOLDERS = [
  ".config/ovvi",
  ".local/state/ovvi/plugins/builds",
  ".cache/ovvi/rpc",
  ".cache/ovvi/reviewed",
  "project",
];

/** `BOX` is the other machine's home, `PORT` the window's, and `TERMINAL` and `PROCESS` are the chat's agent. */
export type Particulars = Record<"BOX" | "PORT" | "FORWARDED" | "TERMINAL" | "PROCESS", string>;

function placesOf(home: Home) {
  return { HOME: home.path, PLUGIN_HASH: Bun.SHA256.hash(home.at(PLUGIN), "hex").slice(0, 16) };
}

function dump(path: string) {
  using database = new Database(path);
  const tables = database.query("SELECT name, sql FROM sqlite_master WHERE type = 'table'").all();
  const statements = tables.flatMap(({ name, sql }) => {
    if (name === "sqlite_sequence") return [];
    const columns = database.query(`PRAGMA table_info(${name})`).all();
    const rows = database.query(
      `SELECT ${columns.map((column) => `quote(${column.name})`)} FROM ${name} ORDER BY rowid`,
    );
    return [`${sql};`, ...rows.values().map((row) => `INSERT INTO ${name} VALUES (${row.join(", ")});`)];
  });
  const pragma = (name: string) => `PRAGMA ${name} = ${database.query(`PRAGMA ${name}`).values()[0]};`;
  return `${[pragma("journal_mode"), pragma("user_version"), ...statements].join("\n")}\n`;
}

function filesOf(home: Home) {
  const paths = FOLDERS.flatMap((folder) =>
    readdirSync(home.at(folder), { recursive: true }).map((name) => `${folder}/${name}`),
  );
  return paths.sort().flatMap((path) => {
    const stats = lstatSync(home.at(path));
    if (stats.isSymbolicLink()) return { path, link: readlinkSync(home.at(path)) };
    if (!stats.isFile()) return [];
    const bytes = readFileSync(home.at(path));
    const contents = isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toBase64() };
    return { path, mode: stats.mode & 0o777, ...contents };
  });
}

/** `facts` is what the tests need to know of the recording, such as the ids of its questions. */
export async function saveFixture(home: Home, { BOX, PORT, FORWARDED, TERMINAL, PROCESS }: Particulars, facts: object) {
  const now = Date.now();
  const names = { ...placesOf(home), BOX, TERMINAL };
  const generalise = (text: string) =>
    Object.entries(names)
      .reduce((result, [name, value]) => result.replaceAll(value, `@${name}@`), text)
      .replaceAll(`host=${hostname()}`, "host=@HOST@")
      .replaceAll(`'${PORT}'`, "'@PORT@'")
      .replaceAll(`, ${FORWARDED}, `, ", @FORWARDED@, ")
      .replace(/"process":\{"pid":\d+[^}]*\}/g, '"process":{"pid":@TESTER@}')
      .replaceAll(`, ${PROCESS}, `, ", @PROCESS@, ")
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => `@DATE ${Date.parse(time) - now}@`)
      .replace(/(?<![\w.])\d{13}(?!\w)/g, (time) => `@TIME ${Number(time) - now}@`);
  await Bun.write(`${folderOf(LATEST)}/store.sql`, generalise(dump(home.at(STORE))));
  await Bun.write(
    `${folderOf(LATEST)}/home.json`,
    generalise(JSON.stringify({ facts, files: filesOf(home) }, null, 2)),
  );
}

/** Makes `home` as the release left it a moment ago, and gives the facts that were saved with it. */
export function loadFixture(home: Home, version: string, particulars: Particulars) {
  const now = Date.now();
  const names = { ...placesOf(home), ...particulars, HOST: hostname(), TESTER: process.pid };
  const read = (file: string) =>
    readFileSync(`${folderOf(version)}/${file}`, "utf8")
      .replace(/@DATE (-?\d+)@/g, (_, offset) => new Date(now + Number(offset)).toISOString())
      .replace(/@TIME (-?\d+)@/g, (_, offset) => String(now + Number(offset)))
      .replace(/@([A-Z_]+)@/g, (_, name) => names[name]);
  const { facts, files } = JSON.parse(read("home.json"));
  for (const { path, link, text, base64, mode } of files) {
    mkdirSync(dirname(home.at(path)), { recursive: true, mode: 0o700 });
    if (link) symlinkSync(link, home.at(path));
    else home.write(path, text ?? Uint8Array.fromBase64(base64), mode);
  }
  using database = new Database(home.at(STORE));
  database.run(read("store.sql"));
  return facts;
}
