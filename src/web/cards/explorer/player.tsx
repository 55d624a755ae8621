import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatOf } from "./paths.ts";
import { type MediaProps, useAddress } from "./picture.tsx";
import { Unshown } from "./unshown.tsx";

/** A video or a sound. Only the person starts it. */
export function Player(props: MediaProps): VNode | null {
  const address = useAddress(props);
  const [broken, setBroken] = useState<string>();
  if (!address) return null;
  if (broken === address) return <Unshown file={props.file} title="This browser cannot play this file" />;
  const Element = formatOf(props.file.path) === "audio" ? "audio" : "video";
  return (
    <div class="player">
      <Element src={address} controls playsInline preload="metadata" onError={() => setBroken(address)} />
    </div>
  );
}
