import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { scopePath } from "../../../comments/scope.ts";
import { isColouredOutput } from "../../../text/ansi.ts";
import { useLastRound } from "../../review/last-round.tsx";
import { type PlacedComment, usePlaced } from "../../review/placed.tsx";
import { useErrorReport } from "../../state/error-report.ts";
import { useLink, useScreen, useToasts, useWorld } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { Button } from "../../ui/button.tsx";
import { isShortcut } from "../../ui/keys.ts";
import { Segments } from "../../ui/segments.tsx";
import { useModule } from "../../ui/use-module.ts";
import { Banner } from "./banner.tsx";
import { useBufferInReview } from "./buffer-in-review.ts";
import { FileBuffer } from "./file-buffer.ts";
import { useFileComments } from "./file-comments.tsx";
import { FileDrafts } from "./file-drafts.tsx";
import { Unreadable } from "./file-error.tsx";
import { FileLayout, type FileProps } from "./file-layout.tsx";
import { type FileFormat, fileFormat } from "./paths.ts";
import { Picture } from "./picture.tsx";
import { Preview } from "./preview.tsx";
import { RenderedFace } from "./rendered-face.tsx";
import { BINARY, Unshown } from "./unshown.tsx";

/** Markdown or a patch that is longer than this is shown as its source. */
const MAX_RENDERED = 4 * 1024 * 1024;
const NONE: readonly never[] = [];
const MODES = { preview: "Preview", source: "Source" };

/** Shows a text file as editable source, and also in rendered form if its format has one. */
export function TextFile(props: FileProps): VNode {
  const { at, path, anchor, visible, placeName, reopenings, source, showSource, lead, review, iid, go } = props;
  const link = useLink();
  const world = useWorld();
  const screen = useScreen();
  const { attempt } = useToasts();
  const buffer = useMemo(() => new FileBuffer(link, { machine: at.machine, path }), []);
  const lost = useWhileConnected(at.machine, visible, (signal) => buffer.follow(signal), []);
  const [base, dirty] = [buffer.base.value, buffer.dirty.value];
  const fault = lost ? { message: lost } : buffer.fault.value;
  useErrorReport(at, fault?.message);
  useLayoutEffect(() => {
    screen.report(at, { dirty });
    return () => screen.report(at, { dirty: false });
  }, [dirty]);
  const save = (): void => attempt(buffer.save());
  const marker = useSaveKey(save);
  useBufferInReview(buffer, review, iid);

  const decoded = base?.decoded;
  const format = useMemo(() => textFormatOf(path, decoded?.text ?? ""), [decoded]);
  const mode = format === "code" || source ? "source" : "preview";
  const editor = useModule(mode === "source", () => import("./editor.tsx"));
  const markdownFile = useModule(format === "markdown" || format === "notebook", () => import("./markdown-file.tsx"));
  const table = useModule(format === "table", () => import("./table.tsx"));
  const patch = useModule(format === "patch", () => import("./patch.tsx"));
  const output = useModule(format === "output", () => import("./coloured-output.tsx"));
  // The preview's text is frozen while the editor is shown, or each key would render the preview again.
  const previewed = useRef("");
  if (mode === "preview") previewed.current = buffer.edits.value?.toString() ?? decoded?.text ?? "";
  const readOnly = !decoded?.utf8 || !base?.writable || !world.isFull.value;

  // Comments are not placed again at each key, because the editor moves them along with what is typed.
  const current = (): string => buffer.edits.peek()?.toString() ?? decoded?.text ?? "";
  const placed = usePlaced(review, path, current, [base, buffer.given.value, mode]);
  const lastRound = useLastRound(review, path, path === scopePath(review.scope) ? decoded?.text : undefined);
  const face = lastRound.changes ? "changes" : mode;
  // A box that stayed open in a hidden view would keep its comment out of the view that is shown.
  useLayoutEffect(
    () => () => {
      review.closing.value = [...review.writing.peek().keys()];
    },
    [face],
  );
  const placing = face === "source" || (face === "preview" && format === "markdown");
  const isLoose = ({ span }: PlacedComment): boolean => !span || !placing;
  const loose = base || fault ? placed.filter(isLoose) : NONE;
  const comments = useFileComments(props, loose);

  const tools = decoded && (
    <>
      {readOnly && <span class="aside">Read-only</span>}
      {dirty && (
        <>
          <Button
            disabled={buffer.saving.value}
            onClick={() => confirm("Discard the unsaved edits?") && buffer.revert()}
          >
            Revert
          </Button>
          <Button primary disabled={buffer.saving.value} onClick={save}>
            Save
          </Button>
        </>
      )}
      {format !== "code" && (
        <Segments<keyof typeof MODES>
          label="View"
          choices={MODES}
          value={mode}
          choose={(chosen) => {
            lastRound.close?.();
            showSource(chosen === "source");
          }}
        />
      )}
    </>
  );

  return (
    <FileLayout
      lead={lead}
      tools={
        <>
          {tools}
          {comments.button}
        </>
      }
    >
      <span ref={marker} hidden />
      <FileDrafts buffer={buffer} restored={() => showSource(true)} />
      {lastRound.offer}
      {comments.list}
      {lastRound.changes}
      {base ? <Banner buffer={buffer} /> : fault && <Unreadable file={buffer.file} fault={fault} />}
      {base && !decoded && <Unshown file={buffer.file} title={BINARY} />}
      {decoded && format !== "code" && (
        <RenderedFace format={format} placeName={placeName} hidden={face !== "preview"}>
          {markdownFile && (
            <markdownFile.MarkdownFile
              file={buffer.file}
              text={previewed.current}
              anchor={anchor}
              visible={visible}
              review={review}
              placed={mode === "preview" ? placed : NONE}
              go={go}
              rewrite={readOnly ? undefined : (text) => attempt(buffer.rewrite(text))}
            />
          )}
          {table && <table.Table text={previewed.current} tabs={/\.tsv$/i.test(path)} />}
          {patch && format === "patch" && <patch.Patch text={previewed.current} />}
          {output && format === "output" && (
            <output.ColouredOutput text={previewed.current} placeName={`${placeName} output`} />
          )}
          {format === "page" && (
            <Preview key={reopenings} placeName={placeName} at={at} path={path} visible={visible} />
          )}
          {format === "svg" && <Picture file={buffer.file} version={base.hash} />}
        </RenderedFace>
      )}
      {decoded && editor && (
        <div class="face" hidden={face !== "source"}>
          <editor.Editor
            buffer={buffer}
            readOnly={readOnly}
            marked={props.marked}
            placeName={`${placeName} source`}
            review={review}
            placed={mode === "source" ? placed : NONE}
          />
        </div>
      )}
    </FileLayout>
  );
}

function textFormatOf(path: string, text: string): FileFormat {
  const format = fileFormat(path);
  if (format === "markdown" || format === "patch") return text.length > MAX_RENDERED ? "code" : format;
  return format === "code" && isColouredOutput(path, text) ? "output" : format;
}

/** Calls `save` on Ctrl+S or Cmd+S anywhere in the pane that holds the returned ref's element. */
function useSaveKey(save: () => void): { current: HTMLElement | null } {
  const marker = useRef<HTMLElement>(null);
  useEffect(() => {
    const pane = marker.current?.closest<HTMLElement>("[data-pane]");
    function press(event: KeyboardEvent): void {
      if (!isShortcut(event, "s")) return;
      event.preventDefault();
      save();
    }
    pane?.addEventListener("keydown", press);
    return () => pane?.removeEventListener("keydown", press);
  }, []);
  return marker;
}
