import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Opening } from "../../../cards/openings.ts";
import { messageOf } from "../../../protocol/errors.ts";
import type { FolderEntry, FolderListing } from "../../../server/api/files.ts";
import { usePlace } from "../../reading/stored-place.ts";
import { list, watch } from "../../state/disk.ts";
import { isClosure } from "../../state/link.ts";
import { useLink } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { FullOnly } from "../../ui/full-only.tsx";
import { Icon } from "../../ui/icon.tsx";
import { DownloadIcon, downloadLabel, useDownload } from "./download.tsx";
import { elementLandmarks } from "./element-landmarks.ts";
import { type RowRef, useReveal } from "./reveal.ts";
import "./tree.css";

const ROWS_AT_ONCE = 500;

interface Props {
  machine: string;
  /** The folder to list. Its path ends in a slash, as do the paths in `unfolded`. */
  folder: string;
  visible: boolean;
  current?: string;
  /** Names a folder to bring into view. */
  revealed?: Opening;
  placeName: string;
  unfolded: readonly string[];
  toggle(folder: string): void;
  choose(file: string): void;
}

export function Tree(props: Props): VNode {
  const { machine, folder, current, revealed, placeName } = props;
  const download = useDownload({ machine, path: folder });
  const tree = useRef<HTMLElement>(null);
  usePlace(placeName, tree, { landmarks: elementLandmarks() });
  const showCurrent = useReveal(`${placeName} file`, current, "nearest");
  const showFolder = useReveal(`${placeName} folder`, revealed?.id, "start");
  const refOf = (path: string): RowRef | undefined =>
    path === current ? showCurrent : path === revealed?.part ? showFolder : undefined;
  return (
    <nav ref={tree} class="tree scroller" aria-label="Files" onKeyDown={moveFocus}>
      <Branch {...props} depth={0} refOf={refOf} />
      <FullOnly>
        <button type="button" class="row aside whole-folder" title={downloadLabel(folder)} onClick={download}>
          <Icon name="download" />
          <span class="name">Download all</span>
        </button>
      </FullOnly>
    </nav>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const row = event.target as HTMLElement;
  const rows = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(".row")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) rows[rows.indexOf(row) + step]?.focus();
  else if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
  else if (row.ariaExpanded === String(event.key === "ArrowLeft")) row.click();
  else if (event.key === "ArrowLeft") row.closest("ul")?.closest("li")?.querySelector("button")?.focus();
  event.preventDefault();
}

function Branch(props: Props & { depth: number; refOf(path: string): RowRef | undefined }): VNode {
  const { machine, folder, visible, current, unfolded, toggle, choose, depth } = props;
  const { entries, note } = useListing(machine, folder, visible);
  const [room, setRoom] = useState(ROWS_AT_ONCE);
  return (
    <ul style={{ "--depth": depth }}>
      {entries.slice(0, room).map(({ name, folder: isFolder, ignored }) => {
        const path = `${folder}${name}${isFolder ? "/" : ""}`;
        const open = isFolder ? unfolded.includes(path) : undefined;
        return (
          <li key={path}>
            <button
              type="button"
              class={ignored ? "row ignored" : "row"}
              title={ignored ? `${name} (ignored by git)` : name}
              aria-expanded={open}
              aria-current={path === current ? "page" : undefined}
              ref={props.refOf(path)}
              onClick={() => (isFolder ? toggle(path) : choose(path))}
            >
              <Icon name={isFolder ? "chevron" : "file"} />
              <span class="name">{name}</span>
            </button>
            {isFolder && <DownloadIcon machine={machine} path={path} />}
            {open && <Branch {...props} folder={path} depth={depth + 1} />}
          </li>
        );
      })}
      {entries.length > room ? (
        <li>
          <button type="button" class="row aside" onClick={() => setRoom(room + ROWS_AT_ONCE)}>
            {entries.length - room} more…
          </button>
        </li>
      ) : (
        note && <li class="aside">{note}</li>
      )}
    </ul>
  );
}

function useListing(machine: string, path: string, visible: boolean): { entries: FolderEntry[]; note?: string } {
  const link = useLink();
  const [state, setState] = useState<{ entries: FolderEntry[]; note?: string }>({ entries: [] });
  async function follow(signal: AbortSignal): Promise<void> {
    for await (const version of watch(link, { machine, path }, signal)) {
      await list(link, { machine, path }).then(
        (listing) => setState(sortedListing(listing)),
        (error: unknown) =>
          isClosure(error) || setState({ entries: [], note: version ? messageOf(error) : "This folder is gone" }),
      );
    }
  }
  const lost = useWhileConnected(machine, visible, follow, [path]);
  return { ...state, note: lost ?? state.note };
}

function sortedListing({ entries, truncated, withheld }: FolderListing): { entries: FolderEntry[]; note?: string } {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const shown = entries.filter(({ name }) => name !== ".git");
  const notes = [
    truncated && `Only ${entries.length} entries are listed`,
    withheld && `${withheld} hidden or ignored, not shown on this device`,
  ].filter(Boolean);
  return {
    entries: shown.sort((a, b) => Number(b.folder) - Number(a.folder) || compare(a.name, b.name)),
    note: notes.join(". ") || (shown.length === 0 ? "Empty" : undefined),
  };
}
