import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { OnDisk } from "../../../server/api/files.ts";
import { ReviewedDocument } from "../../review/document.tsx";
import type { PlacedComment } from "../../review/placed.tsx";
import type { Review } from "../../review/state.ts";
import { useLink } from "../../state/parts.ts";
import type { PathResolver } from "../../text/markdown.tsx";
import { grantAddress, useGrant } from "./grant.ts";
import { Notebook } from "./notebook.tsx";
import { fileFormat, resolveWrittenPath } from "./paths.ts";
import "./markdown-file.css";

const FRONT_MATTER = /^---\n([\w-]+:.*?)\n---(?=\n|$)/s;

interface Props {
  file: OnDisk;
  text: string;
  anchor?: string;
  visible: boolean;
  review: Review;
  placed: readonly PlacedComment[];
  go(path: string, anchor: string): void;
  /** Replaces the file's text when a task is ticked. If it is absent, tasks are read-only. */
  rewrite?(text: string): void;
}

/** Renders a Markdown file or a notebook, and resolves the images and files that it links to. */
export function MarkdownFile({ file, text, anchor, visible, review, placed, go, rewrite }: Props): VNode {
  const link = useLink();
  const { grant, changes } = useGrant(file, "images", visible);
  const behind = useMemo((): PathResolver => {
    const [real, root] = grant ? [grant.root + grant.entry, grant.root] : [file.path, "/"];
    return {
      imageAddress(written) {
        if (!grant) return undefined;
        const path = resolveWrittenPath(written, real, root);
        // This address fails to load, so the browser shows the image's alt text.
        if (!path.startsWith(root)) return "data:,";
        return `${grantAddress(grant, path.slice(root.length))}?${changes.get(path) ?? 0}`;
      },
      isOwn: (written) => resolveWrittenPath(written, real, root) === real,
      async open(written, anchor) {
        if (written === "" || resolveWrittenPath(written, real, root) === real) return go(file.path, anchor);
        // An agent often writes a path relative to the repository's root, whichever folder the document is in.
        for (const path of [resolveWrittenPath(written, real, "/"), resolveWrittenPath(`/${written}`, real, root)]) {
          if (await link.call("files.check", { ...file, path }).catch(() => undefined)) return go(path, anchor);
        }
        go(resolveWrittenPath(written, real, root), anchor);
      },
    };
  }, [grant, changes]);
  return (
    <div class="scroller markdown-file">
      {fileFormat(file.path) === "notebook" ? (
        <Notebook text={text} file={behind} anchor={anchor} />
      ) : (
        <ReviewedDocument
          review={review}
          path={file.path}
          placed={placed}
          source={text}
          text={text.replace(FRONT_MATTER, "~~~~~yaml\n$1\n~~~~~")}
          file={behind}
          anchor={anchor}
          rewrite={rewrite}
        />
      )}
    </div>
  );
}
