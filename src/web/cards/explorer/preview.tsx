import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { PaneRef } from "../../../session/ref.ts";
import { IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { KeyboardGuard } from "../browser/frame.tsx";
import { grantAddress, useGrant } from "./grant.ts";
import { useOfferedLink, usePagePlaces, useRefusals, useReload } from "./page-messages.ts";
import { PAGE_SCRIPT } from "./page-script.ts";
import "./preview.css";

interface Props {
  at: PaneRef;
  path: string;
  /** The address's `?query#fragment`. */
  suffix?: string;
  visible: boolean;
  placeName: string;
}

/** Previews an HTML file with the assets beside it, and reloads when the file or an asset changes. */
export function Preview({ at, path, suffix = "", visible, placeName }: Props): VNode {
  const { grant, changes, refused, fault } = useGrant({ machine: at.machine, path }, "page", visible, PAGE_SCRIPT);
  const frame = useRef<HTMLIFrameElement>(null);
  const { loads, page } = useReload(frame, changes);
  usePagePlaces(frame, placeName);
  const lacking = [...new Set([...useRefusals(frame), ...refused])].sort().join(", ");
  const [dismissed, setDismissed] = useState("");
  const [offered, dismiss] = useOfferedLink(frame);
  if (fault) {
    return (
      <EmptyState title="This page cannot be shown">
        <p>{fault}</p>
      </EmptyState>
    );
  }
  return (
    <div class="preview" data-steady>
      {grant && (
        <KeyboardGuard>
          <iframe
            key={`${loads} ${grant.base}${suffix}`}
            ref={frame}
            title="Preview"
            sandbox="allow-scripts"
            srcdoc={fence(grant.base, (page === undefined ? grantAddress(grant) : grant.base + page) + suffix)}
          />
        </KeyboardGuard>
      )}
      {lacking && lacking !== dismissed && (
        <div class="banner" role="status">
          <p class="refusals">
            Not loaded: {lacking}. A preview gets only the web files in {grant?.root}, and cannot fetch.
          </p>
          <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(lacking)} />
        </div>
      )}
      {offered && (
        <div class="banner" role="status">
          <span class="name">{offered}</span>
          <a class="button" href={offered} target="_blank" rel="noreferrer" onClick={dismiss}>
            Open in a tab
          </a>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}

/** A frame may go wherever its parent's policy allows. The window's allows any site, so this adds a stricter parent. */
function fence(base: string, address: string): string {
  const source = address.replace(/[&"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="frame-src ${base}">
<iframe title="Page" sandbox="allow-scripts" src="${source}" style="position:fixed;inset:0;width:100%;height:100%;border:0"></iframe>`;
}
