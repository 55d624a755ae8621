import { createContext } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Semaphore } from "../../../async/semaphore.ts";
import type { DiffPiece, DiffSnapshot } from "../../../cards/git/updates.ts";
import type { DiffOptions } from "../../../review/follow-card.ts";
import type { PaneRef } from "../../../session/ref.ts";
import type { Side } from "../../diff/context.ts";
import { type FileDiff, parseFile } from "../../diff/file.ts";
import { useLink } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { imageType } from "./image-type.ts";

/** How long parsing may keep the page from drawing. */
const SLICE_MS = 20;
const LOADS_AT_ONCE = 3;

export type ShownDiff = Omit<DiffSnapshot, "keys"> & { files: FileDiff[] };

/** Fetches what a diff has left out of a file. */
export interface FileSource {
  /** Puts the file's lines into the diff, or marks it as large. */
  load(file: FileDiff, evenIfLarge: boolean, signal: AbortSignal): Promise<void>;
  bytes(file: FileDiff, side: Side, signal: AbortSignal): Promise<Uint8Array<ArrayBuffer>[]>;
}

export const FileSourceContext = createContext<FileSource | undefined>(undefined);

/** Whether the file may have lines that the page does not have. */
export function isUnread({ lacksLines, asked, path }: FileDiff): boolean {
  return lacksLines && asked !== "read" && (imageType(path) ?? "image/svg+xml") === "image/svg+xml";
}

/** Returns a git card's diff, kept up to date while the card is visible. An unchanged file stays the same object. */
export function useShownDiff(
  at: PaneRef,
  visible: boolean,
  { since, ignoreSpace }: DiffOptions,
): { change?: ShownDiff; fault?: string; source: FileSource } {
  const link = useLink();
  const [state, setState] = useState<{ change?: ShownDiff; fault?: string }>({});
  const current = useRef({ id: "", ignoreSpace, files: new Map<string, FileDiff>() });
  /** The paths whose lines were fetched, and whether they were large. They are fetched again at each save. */
  const loaded = useRef(new Map<string, boolean>());

  async function withLines(
    file: FileDiff,
    shown: string,
    evenIfLarge: boolean,
    signal: AbortSignal,
  ): Promise<FileDiff> {
    const { key } = file;
    const wanted = { at, shown, key, ignoreSpace: current.current.ignoreSpace, evenIfLarge };
    const pieces = await Array.fromAsync(link.stream("diff.lines", wanted, signal));
    if (pieces[0] === null) return { ...file, asked: evenIfLarge ? "too large" : "large" };
    if (!pieces[0]) return { ...file, lacksLines: false, notes: [...file.notes, "only whitespace has changed"] };
    loaded.current.set(file.path, evenIfLarge);
    return Object.assign(parseFile(pieces.map((piece) => piece?.text).join(""), pieces[0].utf8, key), {
      asked: "read",
    });
  }

  async function follow(signal: AbortSignal): Promise<void> {
    const arrived = new Map<string, DiffPiece>();
    // A file that came without its lines has the same key whether whitespace is hidden or not.
    if (current.current.ignoreSpace !== ignoreSpace)
      current.current = { ...current.current, ignoreSpace, files: new Map() };

    async function fileFor(key: string, shown: string): Promise<FileDiff> {
      const { text = "", utf8 = true } = arrived.get(key) ?? {};
      const file = parseFile(text, utf8, key);
      const evenIfLarge = file.lacksLines ? loaded.current.get(file.path) : undefined;
      return evenIfLarge === undefined ? file : withLines(file, shown, evenIfLarge, signal).catch(() => file);
    }

    for await (const update of link.stream("diff.follow", { at, since, ignoreSpace }, signal)) {
      if ("pieces" in update) {
        for (const piece of update.pieces)
          arrived.set(piece.key, { ...piece, text: (arrived.get(piece.key)?.text ?? "") + piece.text });
      } else if ("fault" in update) setState(({ change }) => ({ change, fault: update.fault }));
      // A partial update has only the first files, so it must not replace a diff that is already drawn.
      else if (!update.partial || current.current.id === "") {
        const files = new Map<string, FileDiff>();
        let rested = performance.now();
        for (const key of update.keys) {
          files.set(key, current.current.files.get(key) ?? (await fileFor(key, update.id)));
          if (performance.now() - rested < SLICE_MS) continue;
          await new Promise((resolve) => setTimeout(resolve));
          rested = performance.now();
        }
        if (signal.aborted) return;
        current.current = { id: update.id, ignoreSpace, files };
        arrived.clear();
        setState({ change: { ...update, files: [...files.values()] } });
      }
    }
  }

  const source = useMemo((): FileSource => {
    const turns = new Semaphore(LOADS_AT_ONCE);
    return {
      load: (file, evenIfLarge, signal) =>
        turns.run(async () => {
          const read = signal.aborted ? undefined : await withLines(file, current.current.id, evenIfLarge, signal);
          const { files } = current.current;
          if (!read || signal.aborted || !files.has(file.key)) return;
          files.set(file.key, read);
          setState(({ change, fault }) => ({ change: change && { ...change, files: [...files.values()] }, fault }));
        }),
      bytes: ({ key }, side, signal) =>
        turns.run(() => {
          const pieces = link.stream("diff.bytes", { at, shown: current.current.id, key, side }, signal);
          return Array.fromAsync(pieces, (piece) => Uint8Array.fromBase64(piece));
        }),
    };
  }, [at.session, at.pane]);

  const refusal = useWhileConnected(at.machine, visible, follow, [at.session, at.pane, ignoreSpace]);
  return { change: state.change, fault: refusal ?? state.fault, source };
}
