import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** Whether the element has been in sight. That stays true when it scrolls away again. */
export function useSighted(element: RefObject<Element | null>): boolean {
  const [isSighted, setSighted] = useState(false);
  useLayoutEffect(() => {
    if (isSighted) return;
    const observer = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setSighted(true));
    observer.observe(element.current as Element);
    return () => observer.disconnect();
  }, [isSighted]);
  return isSighted;
}
