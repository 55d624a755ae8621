import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChatImage } from "../../agents/model.ts";
import { messageOf } from "../../protocol/errors.ts";
import { MAX_IMAGE_BYTES } from "../../protocol/limits.ts";
import { sizeInWords } from "../../text/size.ts";
import { isClosure } from "../state/link.ts";
import { useLink } from "../state/parts.ts";
import { useSighted } from "../ui/use-sighted.ts";
import "./images.css";

export function Images({ images }: { images: readonly ChatImage[] }): VNode {
  return (
    <div class="chat-images">
      {images.map((image, at) => {
        const { id, type, bytes } = image;
        if (!type) return <p key={id + at}>This image is not shown, because it is not a PNG, JPEG, GIF or WebP.</p>;
        if (bytes > MAX_IMAGE_BYTES)
          return <p key={id + at}>This image of {sizeInWords(bytes)} is too large to show.</p>;
        return <Picture key={id + at} image={image} name={images.length > 1 ? `Image ${at + 1}` : "Image"} />;
      })}
    </div>
  );
}

/** An image is read once it comes into view. It has its height from the start, so that nothing moves when it arrives. */
function Picture({ image: { id, type }, name }: { image: ChatImage; name: string }): VNode {
  const link = useLink();
  const button = useRef<HTMLButtonElement>(null);
  const isWanted = useSighted(button);
  const [address, setAddress] = useState<string>();
  const [fault, setFault] = useState<string>();
  const [enlarged, setEnlarged] = useState(false);

  useLayoutEffect(() => {
    if (!isWanted || address || fault) return;
    return link.whileOpen(async (signal) => {
      try {
        const pieces = await Array.fromAsync(link.stream("chat.image", { id }, signal), (piece) =>
          Uint8Array.fromBase64(piece),
        );
        if (!signal.aborted) setAddress(URL.createObjectURL(new Blob(pieces, { type })));
      } catch (error) {
        if (!signal.aborted && !isClosure(error)) setFault(messageOf(error));
      }
    });
  }, [isWanted, address, fault]);
  useLayoutEffect(() => () => void (address && URL.revokeObjectURL(address)), [address]);

  if (fault) {
    return (
      <button ref={button} type="button" onClick={() => setFault(undefined)}>
        <span>This image cannot be shown. {fault} Try again</span>
      </button>
    );
  }
  function giveUp(): void {
    setAddress(undefined);
    setFault("It is damaged.");
  }
  return (
    <button
      ref={button}
      type="button"
      aria-label={name}
      aria-expanded={enlarged}
      onClick={() => setEnlarged(!enlarged)}
    >
      {address && <img src={address} alt="" onError={giveUp} />}
    </button>
  );
}
