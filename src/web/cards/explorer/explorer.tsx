import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { useErrorReport } from "../../state/error-report.ts";
import { usePage } from "../../state/page.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { paneKey } from "../../state/world.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Icon } from "../../ui/icon.tsx";
import type { PaneContentProps } from "../../ui/pane-props.ts";
import { useBookmark } from "./bookmark.ts";
import { FileLayout } from "./file-layout.tsx";
import { MediaFile } from "./media.tsx";
import { formatOf, parentFolder } from "./paths.ts";
import { TextFile } from "./text-file.tsx";
import { Tree } from "./tree.tsx";

/** Below it, as `explorer.css` has it, the tree covers the file. */
const NARROW_PX = 460;

export function Explorer(props: PaneContentProps): VNode {
  // Any process can write a label.
  return props.pane.arg.startsWith("/") ? <ExplorerCard {...props} /> : <Refused {...props} />;
}

function Refused({ at }: PaneContentProps): VNode {
  const error = "An explorer card needs an absolute path";
  useErrorReport(at, error);
  return <EmptyState title={error} />;
}

/** A folder's card stays that folder's, whatever is chosen in it. A file's card is replaced, so Back returns. */
function ExplorerCard({ at, pane: { arg, iid = "" }, visible }: PaneContentProps): VNode {
  const { link, screen, attempt } = usePage();
  const card = useRef<HTMLDivElement>(null);
  const [bookmark, mark] = useBookmark(iid);
  const { unfolded = [] } = bookmark;
  const ofFolder = arg.endsWith("/");
  const path = ofFolder ? (bookmark.root === arg ? bookmark.path : undefined) : arg;
  const root = ofFolder ? arg : arg.startsWith(bookmark.root ?? "?") ? bookmark.root : undefined;
  const treeShown = path === undefined || (bookmark.tree ?? ofFolder);

  async function findRoot(): Promise<void> {
    const found = await link.call("files.root", { machine: at.machine, path: arg });
    mark({ root: found, unfolded: foldersAbove(arg) });
  }
  useWhileConnected(at.machine, treeShown && root === undefined, findRoot, []);

  async function go(target: string, anchor?: string): Promise<void> {
    if (card.current && card.current.clientWidth < NARROW_PX) mark({ tree: false });
    if (target === path) return;
    const isFile = (): Promise<unknown> => link.call("files.check", { machine: at.machine, path: target });
    const stays = ofFolder && (anchor === undefined || (await isFile().catch(() => false)));
    const dirty = screen.problems.value.get(paneKey(at))?.dirty;
    if (stays && dirty && !confirm("Leave this file, and lose the unsaved edits?")) return;
    const position = { anchor, unfolded: [...new Set([...unfolded, ...foldersAbove(target)])] };
    if (stays) return mark({ ...position, root: arg, path: target });
    if (!dirty && !ofFolder) mark({ ...position, path: target });
    await link.call("cards.open", { at, words: ["explorer", target], how: dirty ? "right" : "replace" });
  }
  // A view may keep the first of these that it is given.
  const latestGo = useRef(go);
  latestGo.current = go;
  const goTo = (target: string, anchor?: string): void => attempt(latestGo.current(target, anchor));

  const lead = (
    <>
      <button
        type="button"
        class="icon-button"
        aria-label="Files"
        title="Files"
        aria-pressed={treeShown}
        disabled={path === undefined}
        onClick={() => mark({ tree: !treeShown })}
      >
        <Icon name="menu" />
      </button>
      <Breadcrumbs path={path ?? arg} />
    </>
  );
  const File = ["image", "pdf"].includes(formatOf(path ?? "")) ? MediaFile : TextFile;
  const anchor = bookmark.path === path ? bookmark.anchor : undefined;
  const toggle = (folder: string): void =>
    mark({ unfolded: [...new Set(unfolded).symmetricDifference(new Set([folder]))] });

  return (
    <div ref={card} class="card explorer">
      {path === undefined ? (
        <FileLayout lead={lead}>
          <EmptyState title="Choose a file" />
        </FileLayout>
      ) : (
        <File key={path} at={at} path={path} anchor={anchor} visible={visible} lead={lead} go={goTo} />
      )}
      {treeShown && root && (
        <Tree
          machine={at.machine}
          folder={root}
          visible={visible}
          current={path}
          unfolded={unfolded}
          toggle={toggle}
          choose={goTo}
        />
      )}
    </div>
  );
}

function Breadcrumbs({ path }: { path: string }): VNode {
  const folder = parentFolder(path.replace(/\/$/, ""));
  return (
    <span class="file-trail" title={path}>
      <bdi>
        {folder}
        <b>{path.slice(folder.length)}</b>
      </bdi>
    </span>
  );
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
