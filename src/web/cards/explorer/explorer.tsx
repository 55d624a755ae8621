import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { parseFileLine } from "../../../text/file-line.ts";
import { storePlace } from "../../reading/stored-place.ts";
import { useReview } from "../../review/state.ts";
import { useErrorReport } from "../../state/error-report.ts";
import { useLink, useScreen, useToasts, useWorld } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { paneKey } from "../../state/world.ts";
import { IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import type { PaneContentProps } from "../../ui/pane-props.ts";
import { useReopenings } from "../reopenings.ts";
import { type Bookmark, useBookmark } from "./bookmark.ts";
import { Breadcrumbs } from "./breadcrumbs.tsx";
import { DownloadIcon } from "./download.tsx";
import { OtherComments } from "./file-comments.tsx";
import { FileLayout } from "./file-layout.tsx";
import { isMedia, MediaFile } from "./media.tsx";
import { foldersAbove } from "./paths.ts";
import { TextFile } from "./text-file.tsx";
import { Tree } from "./tree.tsx";
import "./explorer.css";

/** In a card narrower than this, the tree covers the file. The value matches `tree.css`. */
const NARROW_PX = 460;
const STEPS_BACK = 20;

export function Explorer(props: PaneContentProps): VNode {
  // The argument comes from the pane's label, which any process can write.
  return props.pane.arg.startsWith("/") ? <ExplorerCard {...props} /> : <Refused {...props} />;
}

function Refused({ at }: PaneContentProps): VNode {
  const error = "An explorer card needs an absolute path";
  useErrorReport(at, error);
  return <EmptyState title={error} />;
}

/** Choosing a file leaves a folder's card in place, but replaces a file's card, so that Back returns to that file. */
function ExplorerCard({ at, pane, visible }: PaneContentProps): VNode {
  const { arg, iid = "", opening } = pane;
  const link = useLink();
  const world = useWorld();
  const screen = useScreen();
  const { attempt, toast } = useToasts();
  const card = useRef<HTMLDivElement>(null);
  const [bookmark, mark] = useBookmark(iid);
  const { unfolded = [], sources = [] } = bookmark;
  const review = useReview(pane.scope ?? "", visible);
  const ofFolder = arg.endsWith("/");
  const path = ofFolder ? (bookmark.root === arg ? bookmark.path : undefined) : arg;
  const earlier = (bookmark.root === arg && bookmark.earlier) || [];
  const root = ofFolder ? arg : arg.startsWith(bookmark.root ?? "?") ? bookmark.root : undefined;
  const treeShown = path === undefined || (bookmark.tree ?? ofFolder);

  async function findRoot(): Promise<void> {
    const found = await link.call("files.root", { machine: at.machine, path: arg });
    mark({ root: found, unfolded: foldersAbove(arg) });
  }
  useWhileConnected(at.machine, treeShown && root === undefined, findRoot, []);

  /** Returns the bookmark change that marks the line `word` names, if any. Only the source view has lines. */
  function atLine(word: string, cause: string): Bookmark | undefined {
    const line = parseFileLine(word);
    return line && { marked: { ...line, cause }, sources: [...new Set([...sources, line.path])] };
  }
  const unfoldedTo = (target: string): string[] => [...new Set([...unfolded, ...foldersAbove(target)])];
  useLayoutEffect(() => {
    if (!opening || opening.id === bookmark.opening?.id) return;
    const { id, part = "" } = opening;
    if (part.endsWith("/")) mark({ opening, unfolded: unfoldedTo(part) });
    else mark({ opening: { id }, marked: undefined, ...atLine(part, id) });
  }, [opening?.id]);
  const reopenings = useReopenings(pane);

  // The anchor is used only once, so that Back and a reload return to where the person has scrolled since.
  const anchor = useMemo(() => (bookmark.path === path ? bookmark.anchor : undefined), [path]);
  useLayoutEffect(() => void (anchor && mark({ anchor: undefined })), [path]);

  async function go(target: string, anchor?: string): Promise<void> {
    if (card.current && card.current.clientWidth < NARROW_PX) mark({ tree: false });
    const line = anchor ? atLine(`${target}#${anchor}`, String(Math.random())) : undefined;
    if (target === path) return line && mark(line);
    if (!ofFolder && !world.isFull.value)
      return void toast("This device can only answer, so it shows no other file than the one under review.");
    const isFile = (): Promise<unknown> => link.call("files.check", { machine: at.machine, path: target });
    const stays = ofFolder && (anchor === undefined || (await isFile().catch(() => false)));
    const dirty = screen.problems.value.get(paneKey(at))?.dirty;
    if (anchor) storePlace(`${iid} ${target}`);
    const position = { anchor, unfolded: unfoldedTo(target) };
    if (stays)
      return mark({
        ...position,
        ...line,
        root: arg,
        path: target,
        earlier: [...earlier, path ?? []].flat().slice(-STEPS_BACK),
      });
    if (!dirty && !ofFolder) mark({ ...position, path: target });
    await link.call("cards.open", {
      at,
      words: ["explorer", line ? `${target}#${anchor}` : target],
      how: dirty ? "right" : "replace",
      linked: true,
    });
  }
  // A view may keep the first `goTo` that it is given, so `goTo` calls the latest `go` through a ref.
  const latestGo = useRef(go);
  latestGo.current = go;
  const goTo = (target: string, anchor?: string): void => attempt(latestGo.current(target, anchor));

  const lead = (
    <>
      <IconButton
        icon="menu"
        label="Files"
        aria-pressed={treeShown}
        disabled={path === undefined || !(ofFolder || world.isFull.value)}
        onClick={() => mark({ tree: !treeShown })}
      />
      {earlier.length > 0 && (
        <IconButton
          icon="back"
          label={`Back to ${earlier.at(-1)?.slice(arg.length)}`}
          onClick={() => mark({ path: earlier.at(-1), earlier: earlier.slice(0, -1) })}
        />
      )}
      <Breadcrumbs path={path ?? arg} />
      <DownloadIcon machine={at.machine} path={path ?? arg} />
    </>
  );
  const File = isMedia(path ?? "") ? MediaFile : TextFile;
  const toggle = (folder: string): void =>
    mark({ unfolded: [...new Set(unfolded).symmetricDifference(new Set([folder]))] });

  return (
    <div ref={card} class="card explorer">
      {path === undefined ? (
        <FileLayout lead={lead}>
          <EmptyState title="Choose a file" />
        </FileLayout>
      ) : (
        <File
          key={path}
          at={at}
          path={path}
          anchor={anchor}
          marked={bookmark.marked?.path === path ? bookmark.marked : undefined}
          visible={visible}
          lead={lead}
          review={review}
          iid={iid}
          go={goTo}
          placeName={`${iid} ${path}`}
          reopenings={reopenings}
          source={sources.includes(path)}
          showSource={(shown) =>
            mark({ sources: [...sources.filter((other) => other !== path), ...(shown ? [path] : [])] })
          }
        />
      )}
      <OtherComments review={review} shown={path} go={goTo} />
      {treeShown && root && (
        <Tree
          machine={at.machine}
          folder={root}
          visible={visible}
          current={path}
          revealed={bookmark.opening?.part && opening?.id === bookmark.opening.id ? opening : undefined}
          placeName={`${iid} ${root}`}
          unfolded={unfolded}
          toggle={toggle}
          choose={goTo}
        />
      )}
    </div>
  );
}
