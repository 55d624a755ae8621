import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { OnDisk } from "../../../server/api/files.ts";
import { Button } from "../../ui/button.tsx";
import { KeyboardGuard } from "../browser/frame.tsx";
import { grantAddress, useGrant } from "./grant.ts";
import { Unshown } from "./unshown.tsx";
import "./picture.css";

export interface MediaProps {
  file: OnDisk;
  /** A value that changes whenever the file does. */
  version: string;
}

export function useAddress({ file, version }: MediaProps): string | undefined {
  const { grant } = useGrant(file, "alone", false);
  return grant && `${grantAddress(grant)}?${encodeURIComponent(version)}`;
}

/** Shows a picture in an `<img>`, where an SVG runs no script and loads nothing. */
export function Picture(props: MediaProps): VNode | null {
  const address = useAddress(props);
  const [size, setSize] = useState("");
  const [broken, setBroken] = useState<string>();
  const [whole, setWhole] = useState(true);
  if (!address) return null;
  if (broken === address) return <Unshown file={props.file} title="This is not an image that the browser can show" />;
  return (
    <>
      <div class="scroller picture" data-whole={whole}>
        <img
          src={address}
          alt={props.file.path}
          onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
          onError={() => setBroken(address)}
        />
      </div>
      <Button class="zoom" onClick={() => setWhole(!whole)}>
        {size} · {whole ? "Fit" : "100%"}
      </Button>
    </>
  );
}

export function Pdf(props: MediaProps): VNode | null {
  const address = useAddress(props);
  if (!address) return null;
  if (!navigator.pdfViewerEnabled) return <Unshown file={props.file} title="This browser shows no PDF inside a page" />;
  return (
    <KeyboardGuard>
      <iframe key={address} title="PDF" src={`${address}#navpanes=0`} />
    </KeyboardGuard>
  );
}
