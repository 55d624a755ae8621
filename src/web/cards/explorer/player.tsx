import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { fileFormat } from "./paths.ts";
import { type MediaProps, useAddress } from "./picture.tsx";
import { Unshown } from "./unshown.tsx";
import "./player.css";

/** Plays a video or a sound, but only once the person starts it. */
export function Player(props: MediaProps): VNode | null {
  const address = useAddress(props);
  const [broken, setBroken] = useState<string>();
  const [pictureless, setPictureless] = useState<string>();
  if (!address) return null;
  if (broken === address) return <Unshown file={props.file} title="This browser cannot play this file" />;
  const Element = fileFormat(props.file.path) === "audio" ? "audio" : "video";
  // A browser that knows the sound's codec but not the picture's reports no error.
  function loaded({ currentTarget: media }: Event): void {
    if (media instanceof HTMLVideoElement && media.videoWidth === 0) setPictureless(address);
  }
  return (
    <>
      {pictureless === address && (
        <div class="banner" role="status">
          <p>This browser can play only the sound of this file. If it has a picture, download the file to watch it.</p>
        </div>
      )}
      <div class="player">
        <Element
          src={address}
          controls
          playsInline
          preload="metadata"
          onLoadedMetadata={loaded}
          onError={() => setBroken(address)}
        />
      </div>
    </>
  );
}
